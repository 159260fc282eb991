// The game's frame, the moves that led to its scene, and what is known about that.

/** @import { DraftMessage, Fact, Finding, GameMessage, PageMessage, PlayedTurn } from "./messages.js" */
import { byId, element, shortened, soft } from "../../mapping/page/dom.js";
import { send } from "./connection.js";
import { actionButton, lineLink, refill, scrollTo } from "./controls.js";

const FACTS_IN_ORDER = ["Variables", "Hidden choices", "Rolls", "Calls in progress", "Station", "Choices", "Text"];
const FACTS_AT_A_TIME = 20;

/** @type {{frame: HTMLIFrameElement, policy: string} | undefined} */
let gameHolder;

let isAtTitle = false;
/** @type {Set<string>} */
const closedSections = new Set();

/** The title page stays through edits, until the writer moves.
 * @type {(draft: DraftMessage, game: GameMessage, hasMoved: boolean) => void} */
export function showGame(draft, game, hasMoved) {
  const { turns } = game;
  if (!turns) return;
  isAtTitle &&= !hasMoved;
  const at = isAtTitle ? -1 : game.at;
  /** @param {PageMessage} message */
  const act = (message) => {
    if (message.type !== "sentence") isAtTitle = message.type === "step" && message.at < 0;
    if (isAtTitle) showGame(draft, game, false);
    else send(message);
  };
  showScene(draft, turns.slice(0, at + 1), act);
  showMoves(turns, at, act);
}

/** @type {(draft: DraftMessage, turns: PlayedTurn[], act: (message: PageMessage) => void) => void} */
function showScene({ story, policy }, turns, act) {
  if (gameHolder?.policy !== policy) {
    gameHolder?.frame.remove();
    const frame = element("iframe", { src: "game", title: "The game, as readers see it", id: "game" });
    gameHolder = { frame: /** @type {HTMLIFrameElement} */ (byId("game-pane").appendChild(frame)), policy };
  }
  const { frame } = gameHolder;
  frame.onload = () => frame.contentWindow?.gameFrame?.show(story, turns, act);
  frame.contentWindow?.gameFrame?.show(story, turns, act);
}

/** Above the scene. @type {(findings: Finding[], remark: string) => void} */
export function showFault(findings, remark) {
  const rows = findings.slice(0, 3).map((each) => element("p", {}, [lineLink(each), ` ${each.message}`]));
  const children = rows.length ? [...rows, remark && element("p", { class: "remark" }, [remark])] : [];
  const fresh = element("div", {}, children);
  // A screen reader would announce it again.
  if (fresh.textContent !== byId("fault").textContent) refill(byId("fault"), children);
  byId("fault").className = findings[0]?.severity ?? "";
}

/** @type {(turns: PlayedTurn[], at: number, act: (message: PageMessage) => void) => void} */
function showMoves(turns, at, act) {
  /** @type {(index: number, words: string, station: string) => HTMLElement} */
  const row = (index, words, station) => {
    const attributes = { "aria-current": String(index === at), class: index > at ? "ahead" : "" };
    const number = element("span", { class: "number" }, [index > 0 && String(index)]);
    const children = [number, " ", element("span", { dir: "auto" }, [words]), " ", soft(station)];
    return element("li", {}, [actionButton(children, () => act({ type: "step", at: index }), attributes)]);
  };
  const rows = [
    row(-1, "Title page", ""),
    ...turns.map(({ label, typed, station }, index) =>
      row(index, index ? label + (typed && `: ${typed}`) : "First scene", station),
    ),
  ];
  refill(byId("moves"), rows);
  scrollTo(byId("moves"), rows[at + 1]);
}

/** @param {Fact} fact */
function factRow(fact) {
  const words = lineLink(fact, [fact.text || "…"]) || fact.text;
  return element("li", { class: fact.changed ? "changed" : "", dir: "auto" }, [words, " ", soft(fact.remark)]);
}

/** It stays closed from scene to scene. @type {(heading: string, facts: Fact[]) => HTMLElement} */
function factSection(heading, facts) {
  const rows = shortened(facts, FACTS_AT_A_TIME + facts.filter(({ changed }) => changed).length, factRow, "li");
  const section = element("details", closedSections.has(heading) ? {} : { open: "" }, [
    element("summary", {}, [heading]),
    element("ul", { "data-facts": heading }, rows),
  ]);
  section.addEventListener("toggle", () => closedSections[section.hasAttribute("open") ? "delete" : "add"](heading));
  return section;
}

/** @param {GameMessage} game */
export function showFacts({ facts = {} }) {
  const headings = [...new Set([...FACTS_IN_ORDER, ...Object.keys(facts)])].filter((heading) => facts[heading]);
  refill(
    byId("facts"),
    headings.map((heading) => factSection(heading, facts[heading])),
  );
}
