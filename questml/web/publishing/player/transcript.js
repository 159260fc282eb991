/** @import { Game } from "../engine/game.js" */
/** @import { Makers } from "./flow.js" */
/** @import { Player } from "./player.js" */
import { isBox, layOut, plainText } from "../engine/layout.js";
import { Restorer } from "../engine/saves/restoring.js";
import { openDialog } from "./dialogs.js";
import { valueElement, withDirections } from "./direction.js";
import { button, make } from "./dom.js";
import { fill } from "./flow.js";

/** @type {Makers} No styles and no media. */
const PLAIN = {
  around: ({ kind }) => (kind === "value" ? valueElement() : undefined),
  item: (item) => (isBox(item) ? make("div", {}, plainText([item])) : make("span")),
};

/**
 * A game keeps no scenes, so each turn of its save is shown once more.
 * @type {(game: Game, end: string) => HTMLElement}
 */
function transcriptOf({ turns, scene: { quest, choices, ending }, clock }, end) {
  const restorer = new Restorer(quest, turns[0].was ?? [], clock);
  const text = make("div", { class: "transcript", tabindex: "0" }, make("p", {}, quest.story.heading));
  for (const turn of turns) {
    const typed = turn.typed && (quest.translator?.inOwnWords(turn.typed) ?? turn.typed);
    const move = typed ? `${turn.choice?.replace(/[: ]+$/, "")}: ${typed}` : turn.choice;
    if (move) text.append(make("p", {}, `> ${move}`));
    const lines = layOut(restorer.play(turn)?.scene.parts ?? []).filter((line) => line.text !== undefined);
    fill(text, lines, PLAIN, true);
  }
  if (!choices.length) text.append(make("p", {}, ending ? `${end}: ${ending}` : end));
  return text;
}

/** @param {Player} player */
export function showTranscript({ game, words }) {
  if (!game) return;
  const text = transcriptOf(game, words.end);
  const status = make("span", { role: "status" });
  // A host's frame has no right to `navigator.clipboard`. If this fails too, the text is at least selected.
  const copy = () => {
    getSelection()?.selectAllChildren(text);
    if (document.execCommand("copy")) status.textContent = words.copied;
  };
  const actions = make("p", { class: "actions" }, button(words.copy, copy, { class: "plain", autofocus: "" }), status);
  openDialog(words.transcript, words.close, withDirections(text, words.direction), actions).classList.add("wide");
  text.scrollTop = text.scrollHeight;
}
