/** @import { Quest } from "../engine/quest.js" */
/** @import { Offer } from "../engine/steps.js" */
import { runningClock } from "../engine/clock.js";
import { Dice, freshSeed } from "../engine/dice.js";
import { TurnError } from "../engine/faults.js";
import { beforeStart, Game } from "../engine/game.js";
import { mediaIn, shownParts } from "../engine/layout.js";
import { SaveError } from "../engine/saves.js";
import { Classes } from "./classes.js";
import { SavesDialog, showVariables } from "./dialogs.js";
import { button, make } from "./dom.js";
import { Library } from "./library.js";
import { applyLook, fitPlaced } from "./look.js";
import { Music } from "./music.js";
import { SceneView } from "./scene.js";
import { AUTOSAVE, EARLIER, Shelf } from "./shelf.js";
import { titlePage } from "./title.js";

/** The page: a title page, then one scene at a time under a bar of buttons. */
export class Player {
  /** @type {Game | undefined} */
  game;
  shownAt = 0;
  main = make("main");
  notice = make("p", { class: "notice", role: "alert" });
  storageNotice = make("p", { class: "notice", role: "status" });

  /** @param {Quest} quest */
  constructor(quest) {
    this.quest = quest;
    this.words = quest.main.language.words;
    this.library = new Library(quest);
    this.music = new Music(this.library);
    this.shelf = new Shelf(quest.story.id);
    this.undoButton = button(this.words.undo, () => this.undo());
    this.bar = make("div", { class: "bar", hidden: "" }, make("h1", {}, quest.story.heading), this.controls());
    document.body.prepend(make("header", {}, this.bar, this.storageNotice, this.notice), this.main, this.music.holder);
    addEventListener("resize", () => fitPlaced(this.main));
    this.main.addEventListener("load", () => fitPlaced(this.main), true);
    this.main.addEventListener("click", (event) => this.ignoreDoubleClick(event), true);
  }

  /**
   * Its second click would land on a choice that the player has not seen.
   * @param {MouseEvent} event
   */
  ignoreDoubleClick(event) {
    if (event.detail < 2 || performance.now() - this.shownAt > 250) return;
    event.preventDefault();
    event.stopPropagation();
  }

  controls() {
    const { words, music } = this;
    const { debug, hasMusic } = this.quest.story;
    const sound = button(words.sound, () => {
      music.mute(!music.muted);
      sound.setAttribute("aria-pressed", `${!music.muted}`);
    });
    sound.setAttribute("aria-pressed", "true");
    const saves = button(words.saves, () => new SavesDialog(this));
    const controls = [this.undoButton, saves, button(words.restart, () => this.start())];
    if (hasMusic) controls.push(sound);
    if (debug) controls.push(button(words.variables, () => this.game && showVariables(this, this.game.scene)));
    return make("div", { class: "controls" }, ...controls);
  }

  showTitle() {
    const { quest, words } = this;
    const saved = this.shelf.get(AUTOSAVE);
    const buttons = [button(saved ? words.restart : words.start, () => this.start(), { class: "plain" })];
    if (saved) buttons.unshift(button(words.resume, () => this.say(this.load(saved)), { class: "plain" }));
    buttons.push(button(words.saves, () => new SavesDialog(this), { class: "plain" }));
    applyLook(quest.main, this.library);
    const classes = new Classes(beforeStart(quest, new Dice(0n), runningClock(0)), this.library);
    this.main.replaceChildren(titlePage(classes, words, buttons));
  }

  start() {
    const seed = /[?#&]seed=(-?\d+)/.exec(location.href);
    this.attempt(() => this.replaceGame(Game.start(this.quest, new Dice(seed ? BigInt(seed[1]) : freshSeed()))));
  }

  /**
   * Gives the reason if the save cannot be loaded.
   * @param {string} text
   */
  load(text, beforeShowing = () => {}) {
    try {
      const { game, lost, title } = Game.load(this.quest, text);
      // Every quest has a `start`, so a little of any save would fit.
      if (lost && title && title !== this.quest.story.about.title) return this.words.unplayable;
      beforeShowing();
      if (text === this.shelf.get(AUTOSAVE) && !lost) this.show(game);
      else this.replaceGame(game);
      if (lost) this.say(this.words.changed);
      return undefined;
    } catch (error) {
      if (!(error instanceof SaveError)) throw error;
      return this.words[/** @type {"damaged" | "newer" | "unplayable"} */ (error.message)];
    }
  }

  /**
   * The game that gives way stays among the saves, if a move was made in it.
   * @param {Game} game
   */
  replaceGame(game) {
    const earlier = this.game?.save() ?? this.shelf.get(AUTOSAVE);
    if (earlier?.includes('"from":')) this.shelf.put(EARLIER, earlier);
    this.show(game);
  }

  undo() {
    const game = this.game?.undo();
    if (game) this.show(game);
    else this.undoButton.disabled = true;
  }

  /** @param {() => void} turn */
  attempt(turn) {
    try {
      turn();
    } catch (error) {
      if (!(error instanceof TurnError)) throw error;
      this.say(this.words.fault, make("small", { lang: "en" }, `${error.file}:${error.line}: ${error.message}`));
    }
  }

  /** @type {(message?: string, ...details: Node[]) => void} */
  say(message, ...details) {
    if (!message) return;
    this.notice.replaceChildren(message, ...details);
    scrollTo(0, 0);
  }

  /** @param {Game} game */
  show(game) {
    const { scene } = game;
    const { chapter } = scene.place;
    const { words } = chapter.language;
    /** @type {(offer: Offer, typed?: string) => void} */
    const take = (offer, typed) => this.attempt(() => this.show(game.move(offer, typed)));
    const article = new SceneView(new Classes(scene, this.library), words, take).article();
    this.game = game;
    this.bar.hidden = false;
    this.undoButton.disabled = game.turns.length < 2;
    this.notice.replaceChildren();
    applyLook(chapter, this.library);
    this.main.replaceChildren(article);
    fitPlaced(this.main);
    article.focus({ preventScroll: true });
    scrollTo(0, 0);
    this.shownAt = performance.now();
    this.music.follow(mediaIn(shownParts(scene)), mediaIn(scene.parts));
    const warning = this.shelf.put(AUTOSAVE, game.save()) ? "" : this.words.cannotSave;
    if (warning !== this.storageNotice.textContent) this.storageNotice.textContent = warning;
  }
}
