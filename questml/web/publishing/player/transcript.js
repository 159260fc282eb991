/** @import { Game } from "../engine/game.js" */
/** @import { Player } from "./player.js" */
import { plainText } from "../engine/layout.js";
import { Restorer } from "../engine/restoring.js";
import { openDialog } from "./dialogs.js";
import { withDirections } from "./direction.js";
import { button, make } from "./dom.js";

/**
 * A game keeps no scenes, so each turn of its save is shown once more.
 * @type {(game: Game, end: string) => string[]}
 */
function transcriptOf({ turns, scene: { quest, choices, ending }, clock }, end) {
  const restorer = new Restorer(quest, turns[0].was ?? [], clock);
  const passages = turns.flatMap((turn) => {
    const typed = turn.typed && (quest.translator?.inOwnWords(turn.typed) ?? turn.typed);
    const move = typed ? `${turn.choice?.replace(/[: ]+$/, "")}: ${typed}` : turn.choice;
    return [move && `> ${move}`, plainText(restorer.play(turn)?.scene.parts ?? [])];
  });
  const closing = choices.length ? "" : ending ? `${end}: ${ending}` : end;
  return [quest.story.heading, ...passages, closing].flatMap((text) => text?.split("\n\n") ?? []).filter(Boolean);
}

/** @param {Player} player */
export function showTranscript({ game, words }) {
  if (!game) return;
  const text = make("div", { class: "transcript", tabindex: "0" });
  for (const paragraph of transcriptOf(game, words.end)) text.append(make("p", {}, paragraph));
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
