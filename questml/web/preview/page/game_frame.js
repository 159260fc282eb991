// The published player. The server makes the moves, and this plays them again with the server's dice and clock.

/** @import { Moment } from "../../publishing/engine/clock.js" */
/** @import { Station } from "../../publishing/engine/quest.js" */
/** @import { Story } from "../../publishing/engine/story.js" */
/** @import { PageMessage, PlayedTurn } from "./messages.js" */
import { Dice } from "../../publishing/engine/dice.js";
import { Game } from "../../publishing/engine/game.js";
import { Quest } from "../../publishing/engine/quest.js";
import { Achievements } from "../../publishing/player/achievements.js";
import { Library } from "../../publishing/player/library.js";
import { Player } from "../../publishing/player/player.js";
import { ignoreRepeats } from "../../publishing/player/repeats.js";
import { TranslatedQuest } from "../../publishing/translating/translator.js";
import { watchSentences } from "./sentences.js";

class PreviewPlayer extends Player {
  /** @type {(message: PageMessage) => void} */
  send = () => {};
  /** @type {Story | undefined} */
  story;
  at = -1;
  /** The name of the screen that was opened last. */
  screen = "";
  /** @type {{turn: string, game: Game}[]} The game after each turn, so that a move need not replay the others. */
  played = [];

  /** @param {Story} story */
  useStory(story) {
    [this.story, this.quest, this.played] = [story, questOf(story), []];
    this.words = this.quest.main.language.words;
    Object.assign(document.documentElement, { lang: this.words.code, dir: this.words.direction });
    this.undoButton.textContent = this.words.undo;
    this.library = new Library(this.quest);
    this.music.library = this.library;
    this.achievements = new Achievements(this.quest.story, this.storage);
    this.bar.firstElementChild?.replaceChildren(this.quest.story.heading);
    this.bar.lastElementChild?.replaceWith(this.controls());
  }

  controls() {
    return this.withoutSaves(super.controls());
  }

  showTitle() {
    [this.at, this.bar.hidden] = [-1, true];
    super.showTitle();
    this.withoutSaves(this.main);
  }

  /** The server keeps the game, so the reader's saves have no use here. @template {Element} T @param {T} holder */
  withoutSaves(holder) {
    for (const each of holder.querySelectorAll(":is(.controls, .actions) > button")) {
      if (each.textContent === this.words.saves) each.remove();
    }
    return holder;
  }

  /** @type {(game: Game, station: Station) => void} */
  showScreen(game, station) {
    this.screen = station.screen;
    super.showScreen(game, station);
  }

  /** An open screen follows edits too. @param {Game} game */
  renewScreen(game) {
    const dialog = /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog.screen"));
    const station =
      dialog && this.quest.screensIn(game.scene.place.chapter).find((each) => each.screen === this.screen);
    if (station) dialog.querySelector("div")?.replaceChildren(this.screenText(game, station));
    else dialog?.close();
  }

  autosave() {}

  start() {
    this.send(this.at < 0 ? { type: "step", at: 0 } : { type: "play" });
  }

  undo() {
    this.send({ type: "step", at: this.at - 1 });
  }

  /** @param {Game} game */
  show(game) {
    if (game !== this.game) super.show(game);
  }

  /** @param {PlayedTurn[]} turns */
  replay(turns) {
    const { played } = this;
    for (const [at, each] of turns.entries()) {
      const turn = JSON.stringify(each);
      if (played[at]?.turn === turn) continue;
      played.length = at;
      played.push({ turn, game: afterTurn(this.quest, played[at - 1]?.game, each) });
    }
    return played[turns.length - 1].game;
  }

  /** @param {PlayedTurn[]} turns */
  follow(turns) {
    const game = this.replay(turns);
    const [at, { scrollTop }] = [turns.length - 1, document.body];
    game.move = (offer, typed = "") => {
      this.send({ type: "choose", number: game.scene.choices.indexOf(offer) + 1, typed, at });
      return game;
    };
    // A save must not take the keyboard away from the editor.
    this.main.inert = !document.hasFocus();
    this.show(game);
    this.main.inert = false;
    if (at === this.at) document.body.scrollTop = scrollTop;
    this.at = at;
    this.renewScreen(game);
  }
}

/** The server sends only the translation that was asked for. @param {Story} story */
function questOf(story) {
  if (!story.translations) return new Quest(story);
  const quest = new TranslatedQuest(story);
  quest.speak(story.translations[story.translations.length - 1].tag);
  return quest;
}

/** @type {Moment} */
let latestMoment = [0, "12:00:00", 0];

/** @type {(quest: Quest, before: Game | undefined, turn: PlayedTurn) => Game} */
function afterTurn(quest, before, { number, typed, rolls, moment }) {
  latestMoment = moment ?? latestMoment;
  const dice = new Dice(0n, rolls);
  if (!before) return Game.start(quest, dice, () => latestMoment);
  // The `move` of a game that has been shown only tells the server.
  return Game.prototype.move.call(before, before.scene.choices[number - 1], typed, dice);
}

/** @type {PreviewPlayer | undefined} */
let player;
ignoreRepeats();
watchSentences((text) => {
  player?.send({ type: "sentence", text, screen: document.querySelector("dialog.screen") ? player.screen : "" });
});
window.gameFrame = {
  show(story, turns, send) {
    const shown = player ?? new PreviewPlayer(new Quest(story));
    player = shown;
    shown.send = send;
    if (shown.story !== story) shown.useStory(story);
    shown.attempt(() => (turns.length ? shown.follow(turns) : shown.showTitle()));
  },
};
