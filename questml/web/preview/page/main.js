// Hands what the server says to the panes, and speaks with an editor that shows the page in a frame.

/** @import { DraftMessage, GameMessage, Line, ProblemsMessage, ServerMessage } from "./messages.js" */
import { byId } from "../../mapping/page/dom.js";
import { connect, rememberWay, send } from "./connection.js";
import { showFacts, showFault, showGame } from "./game_panes.js";
import { MapPane } from "./map_pane.js";
import { findingsIn, showProblems } from "./problems.js";
import { SourcePane } from "./source.js";

const isEmbedded = parent !== window;
const sourcePane = new SourcePane(pickLine);
const mapPane = new MapPane((at) => pickLine(at, true));
/** @type {{draft?: DraftMessage, game?: GameMessage, problems?: ProblemsMessage, edited?: Line}} */
const latest = {};
/** @type {(Line & {type: "cursor" | "playFrom"})[]} What the editor has asked for before there was a draft. */
const early = [];

/** With `open`, the editor is asked to go there too. @type {(at: Line, open: boolean) => void} */
function pickLine(at, open) {
  sourcePane.pick(at);
  mapPane.point(sourcePane.stationAt(at));
  const { picked, stations } = sourcePane;
  const station = stations.find(({ file, line }) => file === picked.file && line === picked.line);
  byId("play-from").textContent =
    `Play from ${station ? `“${station.id}”` : picked.line ? `line ${picked.line}` : "here"}`;
  const file = sourcePane.files.get(at.file)?.path;
  if (open && isEmbedded && file) parent.postMessage({ type: "open", file, line: at.line }, "*");
}

/** In a narrow window, only one is seen, or none. @param {string} name */
function showPane(name) {
  document.body.dataset.pane = name;
  for (const each of document.querySelectorAll("nav button")) {
    each.setAttribute("aria-pressed", String(each.getAttribute("data-pane") === name));
  }
  if (sourcePane.picked.file) pickLine(sourcePane.picked, false);
}

/** @template {{file?: string | null, line?: number | null}} T @param {T[]} all @param {(each: T) => string} remarkOn */
function linesOf(all, remarkOn) {
  return all.flatMap((each) => (each.file ? [{ file: each.file, line: each.line ?? 1, remark: remarkOn(each) }] : []));
}

function showWhatIsWrong() {
  const { game, problems } = latest;
  if (problems?.unreadable) showFault(problems.unreadable, game ? "Below is the last version that could be read." : "");
  else showFault(game?.note ? [game.note] : [], game?.failed ? `“${game.failed}” is tried again when you save.` : "");
}

/** @param {DraftMessage} draft */
function onDraft(draft) {
  draft.story.chapters = draft.story.chapters.map((each, at) => each ?? latest.draft?.story.chapters[at]);
  draft.files = draft.files.map((each, at) => each ?? latest.draft?.files[at]);
  latest.draft = draft;
  document.title = `${draft.story.heading}: preview`;
  byId("title").textContent = draft.story.heading;
  sourcePane.stations = draft.stations;
  latest.edited = sourcePane.update(draft.files);
  for (const name of sourcePane.files.keys()) {
    if (!draft.files.some((file) => file.name === name)) sourcePane.files.delete(name);
  }
  mapPane.useDraft(draft);
  for (const message of early.splice(0)) send(message);
}

/** The source follows an edit, or else the game. @param {GameMessage} game */
function onGame(game) {
  const [before, { edited }] = [latest.game, latest];
  [latest.game, latest.edited] = [game, undefined];
  const way = (/** @type {GameMessage | undefined} */ each) => JSON.stringify(each?.turns?.slice(0, each.at + 1));
  const hasMoved = way(before) !== way(game);
  if (latest.draft) showGame(latest.draft, game, hasMoved);
  showWhatIsWrong();
  showFacts(game);
  if (!game.turns) return pickLine(linesOf(game.note ? [game.note] : [], () => "")[0] ?? sourcePane.picked, false);
  if (!game.note) rememberWay(game.turns.slice(0, game.at + 1));
  const here = game.turns[game.at].station;
  const { shown } = game;
  sourcePane.mark("shown", shown);
  mapPane.showGame(here, game.been);
  const own =
    shown.find((at) => sourcePane.stationAt(at) === here) ?? sourcePane.stations.find(({ id }) => id === here);
  pickLine(edited ?? (hasMoved ? own : undefined) ?? sourcePane.picked, false);
}

/** @param {ProblemsMessage} problems */
function onProblems(problems) {
  latest.problems = problems;
  sourcePane.update(problems.files ?? []);
  showWhatIsWrong();
  showProblems(problems, sourcePane.files);
  const faults = linesOf(findingsIn(problems), ({ message }) => message);
  sourcePane.mark("faulty", faults);
  const { lines = [], stations = [] } = problems.test?.unreached ?? {};
  const [whole, partly] = [true, false].map((whole) => lines.filter((each) => each.whole === whole));
  sourcePane.mark(
    "unreached",
    linesOf(whole, () => "No test game has reached this."),
  );
  sourcePane.mark(
    "partly-reached",
    linesOf(partly, () => "No test game has reached a part of this."),
  );
  mapPane.showUnreached(stations);
  if (problems.unreadable && faults.length) pickLine(faults[0], false);
}

/** @param {ServerMessage} message */
function receive(message) {
  if (message.type === "draft") onDraft(message);
  else if (message.type === "game") onGame(message);
  else if (message.type === "problems") onProblems(message);
  else if (message.type === "line") {
    if (message.open && !isEmbedded) showPane("source");
    pickLine(message, message.open);
  } else {
    byId("status").textContent = message.text;
    byId("cancel").hidden = !message.busy;
  }
}

addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const { file, line, pane } = button?.dataset ?? {};
  if (pane) showPane(pane === document.body.dataset.pane ? "" : pane);
  else if (file && (!isEmbedded || button?.closest("#found"))) showPane("source");
  if (file) pickLine({ file, line: Number(line) }, true);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});
addEventListener("message", ({ source, data }) => {
  const { type, file, line } = data ?? {};
  if (!isEmbedded || source !== parent || !["cursor", "playFrom"].includes(type)) return;
  if (typeof file !== "string" || !Number.isInteger(line)) return;
  if (latest.draft) send({ type, file, line });
  else early.push({ type, file, line });
});
byId("play-from").addEventListener("click", () => send({ type: "playFrom", ...sourcePane.picked }));
byId("enlarge").addEventListener("click", () => {
  byId("enlarge").setAttribute("aria-pressed", String(document.body.classList.toggle("large-map")));
});
byId("keep").addEventListener("click", () => send({ type: "keep" }));
byId("cancel").addEventListener("click", () => send({ type: "cancel" }));
// An editor shows the source itself.
showPane(isEmbedded ? "scene" : "source");
connect(receive);
