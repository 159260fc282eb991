// The game's frame, the moves that led to its scene, and what is known about that.

/** @import { DraftMessage, Fact, Finding, GameMessage } from "./messages.js" */
import { byId, element, soft } from "../../mapping/page/dom.js";
import { send } from "./connection.js";
import { actionButton, lineLink, refill, scrollTo } from "./controls.js";

const FACTS_IN_ORDER = ["Hidden choices", "Variables", "Rolls", "Calls in progress", "Station", "Choices", "Text"];

/** @type {{frame: HTMLIFrameElement, policy: string} | undefined} */
let gameHolder;

/** @type {(draft: DraftMessage, game: GameMessage) => void} */
export function showScene({ story, policy }, { turns, at }) {
  if (!turns) return;
  if (gameHolder?.policy !== policy) {
    gameHolder?.frame.remove();
    const frame = element("iframe", { src: "game", title: "The game, as readers see it", id: "game" });
    gameHolder = { frame: /** @type {HTMLIFrameElement} */ (byId("game-pane").appendChild(frame)), policy };
  }
  const { frame } = gameHolder;
  frame.onload = () => frame.contentWindow?.gameFrame?.show(story, turns.slice(0, at + 1), send);
  frame.contentWindow?.gameFrame?.show(story, turns.slice(0, at + 1), send);
}

/** Over the scene. @type {(findings: Finding[], remark: string) => void} */
export function showFault(findings, remark) {
  const rows = findings.slice(0, 3).map((each) => element("p", {}, [lineLink(each), ` ${each.message}`]));
  const children = rows.length ? [...rows, remark && element("p", { class: "remark" }, [remark])] : [];
  const fresh = element("div", {}, children);
  // A screen reader would announce it again.
  if (fresh.textContent !== byId("fault").textContent) refill(byId("fault"), children);
  byId("fault").className = findings[0]?.severity ?? "";
}

/** @param {GameMessage} game */
export function showMoves({ turns, at }) {
  if (!turns) return;
  const rows = turns.map(({ label, typed, station }, index) => {
    const words = element("span", { dir: "auto" }, [index ? label + (typed && `: ${typed}`) : "The beginning"]);
    const attributes = { "aria-current": String(index === at), class: index > at ? "ahead" : "" };
    const step = () => send({ type: "step", at: index });
    return element("li", {}, [actionButton([words, " ", soft(station)], step, attributes)]);
  });
  refill(byId("moves"), rows);
  scrollTo(byId("moves"), rows[at]);
}

/** @param {Fact} fact */
function factRow(fact) {
  const words = lineLink(fact, [fact.text || "…"]) || fact.text;
  return element("li", { class: fact.changed ? "changed" : "", dir: "auto" }, [words, " ", soft(fact.remark)]);
}

/** @param {GameMessage} game */
export function showFacts({ facts = {} }) {
  const headings = [...new Set([...FACTS_IN_ORDER, ...Object.keys(facts)])].filter((heading) => facts[heading]);
  refill(
    byId("facts"),
    headings.flatMap((heading) => [
      element("h3", {}, [heading]),
      element("ul", { class: heading === "Variables" ? "variables" : "" }, facts[heading].map(factRow)),
    ]),
  );
}
