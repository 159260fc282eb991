// What `check`, `test` and `verify` have found.

/** @import { Child } from "../../mapping/page/dom.js" */
/** @import { Claim, Failure, Finding, ProblemsMessage, SourceFile } from "./messages.js" */
import { byId, counted, element, fill, shortened, soft } from "../../mapping/page/dom.js";
import { send } from "./connection.js";
import { actionButton, lineLink, refill } from "./controls.js";

const ROWS_AT_A_TIME = 50;
// Any other kind of failure that has no moves is in the first scene.
const MAY_HAVE_NO_WAY = ["unreached", "not-reached", "coverage", "no-ending", "idle-rule", "stale-walk", "translation"];
const STAGES = /** @type {const} */ (["check", "test", "verify"]);
/** @typedef {Map<string, SourceFile>} Files */
/** @type {Map<string, {findings: Finding[], files: Files}>} What each stage found when it last came to an end. */
const lastFound = new Map();

/** @type {(kind: string, children: Child[]) => HTMLElement} */
const problemRow = (kind, children) =>
  element("li", {}, [element("span", { class: `badge ${kind}` }, [kind]), element("div", {}, children)]);

/** @param {Finding | Failure} found */
function findingRow(found) {
  const isFailure = "moves" in found;
  const label = isFailure && `Play its way (${counted(found.moves.length, "move")})`;
  const hasWay = isFailure && (found.moves.length > 0 || !MAY_HAVE_NO_WAY.includes(found.kind));
  return problemRow(found.severity ?? "error", [
    `${found.message.replace(/ with --/, " with questml test --")} `,
    lineLink(found),
    isFailure && found.details.length > 0 && element("pre", {}, [found.details.join("\n")]),
    hasWay && actionButton([label], () => send({ type: "play", way: found }), { class: "way" }),
  ]);
}

/** @param {Claim} claim */
function claimRow(claim) {
  const advice = claim.rule && element("p", {}, [soft("This rule may settle it: "), element("code", {}, [claim.rule])]);
  return problemRow(claim.status, [
    `${claim.text} `,
    claim.reason && soft(`${claim.reason} `),
    lineLink(claim),
    advice,
  ]);
}

/** @template T @param {string} heading @param {T[]} items @param {(item: T) => HTMLElement} show */
function problemList(heading, items, show) {
  const rows = element("ul", {}, shortened(items, ROWS_AT_A_TIME, show, "li"));
  return items.length ? [heading && element("h3", {}, [heading]), rows] : [];
}

/** Each once, as two commands may find the same. @param {ProblemsMessage} problems */
export function findingsIn({ unreadable, check, test, verify }) {
  /** @type {(all: Finding[] | undefined, severity: string) => Finding[]} */
  const rated = (all = [], severity) => all.map((each) => ({ ...each, severity }));
  const refusals = [test, verify].flatMap((report) => (report?.refusal ? [{ message: report.refusal }] : []));
  const all = [
    ...rated([...(unreadable ?? []), ...refusals, ...(test?.failures ?? []), ...(verify?.failures ?? [])], "error"),
    ...(check ?? []),
    ...rated([...(test?.warnings ?? []), ...(verify?.unseen ?? [])], "warning"),
  ];
  return distinct(all);
}

/** @param {Finding[]} findings */
function distinct(findings) {
  const seen = new Set();
  return findings.filter(({ file, line, message }) => seen.size < seen.add(`${file}:${line}:${message}`).size);
}

/** With the nearest line that reads as its own did. @type {(found: Finding, then: Files, now: Files) => Finding} */
function movedAlong(found, then, now) {
  const [file, line] = [found.file ?? "", found.line ?? 1];
  const [before, after] = [then, now].map((files) => files.get(file)?.text);
  if (!before || !after || before === after) return found;
  const text = before.split("\n", line)[line - 1];
  const alike = after.split("\n").flatMap((each, at) => (each === text ? [at + 1] : []));
  return { ...found, line: alike.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? line };
}

/** A writer who has mended one fault goes on to the next, and need not wait for it to be found again.
 * @type {(problems: ProblemsMessage, files: Files) => Finding[]} */
function foundEarlier(problems, files) {
  return STAGES.flatMap((stage) => {
    if (!problems[stage]) {
      const last = lastFound.get(stage);
      return last?.findings.slice(0, ROWS_AT_A_TIME).map((each) => movedAlong(each, last.files, files)) ?? [];
    }
    lastFound.set(stage, {
      findings: findingsIn({ type: "problems", [stage]: problems[stage] }),
      files: new Map(files),
    });
    return [];
  });
}

/** @type {(problems: ProblemsMessage, files: Files) => void} */
export function showProblems(problems, files) {
  const { unreadable, test, verify } = problems;
  const findings = findingsIn(problems);
  const earlier = distinct([...findings, ...foundEarlier(problems, files)]).slice(findings.length);
  const running = unreadable ? undefined : STAGES.find((stage) => !problems[stage]);
  fill(
    byId("stages"),
    STAGES.map((stage) => {
      const [state, sign] = problems[stage]
        ? ["done", " done"]
        : stage === running
          ? ["running", "…"]
          : ["waiting", ""];
      return element("span", { class: state }, [stage + sign]);
    }),
  );
  byId("count").textContent = String(findings.filter(({ severity }) => severity !== "note").length || "");
  const played = test?.coverage
    ? ` ${counted(test.moves, "move")} covered ${test.coverage.percent}% of the story.`
    : "";
  refill(byId("problems"), [
    !findings.length &&
      !earlier.length &&
      element("p", {}, [soft(`Nothing found${running ? " so far" : ""}.${played}`)]),
    ...problemList("", findings, findingRow),
    ...problemList("Found before this save", earlier, findingRow),
    ...problemList("Claims", verify?.claims ?? [], claimRow),
    ...problemList("Not covered by the proof", verify?.notes ?? [], (note) =>
      findingRow({ ...note, severity: "note" }),
    ),
    ...problemList("Reached by no test game", test?.unreached?.items ?? [], (item) =>
      element("li", {}, [element("div", {}, [`${item.message} `, lineLink(item)])]),
    ),
  ]);
}
