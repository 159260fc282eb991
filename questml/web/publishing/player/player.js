/** @import { Quest, Station } from "../engine/quest.js" */
/** @import { Offer } from "../engine/offer.js" */
import { runningClock } from "../engine/clock.js";
import { Dice, freshSeed } from "../engine/dice.js";
import { TurnError } from "../engine/faults.js";
import { beforeStart, Game } from "../engine/game.js";
import { mediaIn, shownParts } from "../engine/layout.js";
import { SaveError } from "../engine/saves/format.js";
import { Achievements } from "./achievements.js";
import { Classes } from "./classes.js";
import { openDialog, SavesDialog, showVariables } from "./dialogs.js";
import { withDirections } from "./direction.js";
import { button, make } from "./dom.js";
import { Library } from "./library.js";
import { applyLook, fitPlaced, scrollToTop } from "./look.js";
import { Music } from "./music.js";
import { AUTOSAVE, SavedGames } from "./saved-games.js";
import { SceneView } from "./scene.js";
import { QuestStorage } from "./storage.js";
import { titlePage } from "./title.js";
import { showTranscript } from "./transcript.js";

const MUTED = "muted";
const FIRST_WORDS = /^.{0,60}$|^.{20,60}(?= )|^.{60}/u;

/** The page: a title page, then one scene at a time under a bar of buttons. */
export class Player {
  /** @type {Game | undefined} */
  game;
  main = make("main");
  notice = make("p", { class: "notice", role: "alert" });
  storageNotice = make("p", { class: "notice", role: "status" });
  achievementNotice = make("p", { class: "notice", role: "status" });
  screenButtons = make("span", { class: "screens" });

  /** @param {Quest} quest */
  constructor(quest) {
    this.quest = quest;
    this.words = quest.main.language.words;
    this.library = new Library(quest);
    this.music = new Music(this.library);
    this.storage = new QuestStorage(quest.story);
    this.saves = new SavedGames(this.storage);
    this.achievements = new Achievements(quest.story, this.storage);
    this.undoButton = button(this.words.undo, () => this.undo());
    this.bar = make(
      "div",
      { class: "bar", hidden: "" },
      make("h1", {}, make("bdi", {}, quest.story.heading)),
      this.controls(),
    );
    const header = make("header", {}, this.bar, this.storageNotice, this.achievementNotice, this.notice);
    document.body.prepend(header, this.main, this.music.holder);
    addEventListener("resize", () => fitPlaced(this.main));
    this.main.addEventListener("load", () => fitPlaced(this.main), true);
  }

  soundButton() {
    /** @param {boolean} muted */
    const mute = (muted) => {
      this.music.mute(muted);
      sound.setAttribute("aria-pressed", `${!muted}`);
    };
    const sound = button(this.words.sound, () => {
      mute(!this.music.muted);
      this.storage.put(MUTED, this.music.muted ? "1" : "");
    });
    mute(Boolean(this.storage.get(MUTED)));
    return sound;
  }

  controls() {
    const { words } = this;
    const { debug, hasMusic } = this.quest.story;
    const saves = button(words.saves, () => new SavesDialog(this));
    const transcript = button(words.transcript, () => showTranscript(this));
    const controls = [this.undoButton, saves, transcript, button(words.restart, () => this.start())];
    if (hasMusic) controls.push(this.soundButton());
    if (debug) controls.push(button(words.variables, () => this.game && showVariables(this, this.game.scene)));
    return make("div", { class: "controls" }, this.screenButtons, ...controls);
  }

  showTitle() {
    const { quest, words } = this;
    const saved = this.storage.get(AUTOSAVE);
    const buttons = [button(saved ? words.restart : words.start, () => this.start(), { class: "plain" })];
    // Another tab may have played on since.
    const resume = () => this.say(...this.load(this.storage.get(AUTOSAVE) ?? ""));
    if (saved) buttons.unshift(button(words.resume, resume, { class: "plain" }));
    buttons.push(button(words.saves, () => new SavesDialog(this), { class: "plain" }));
    applyLook(quest.main, this.library);
    const classes = new Classes(beforeStart(quest, new Dice(0n), runningClock(0)), this.library);
    const page = titlePage(classes, words, buttons, this.achievements.earned());
    this.main.replaceChildren(withDirections(page, words.direction));
  }

  start() {
    const seed = /[?#&]seed=(-?\d+)/.exec(location.href);
    this.attempt(() => {
      const game = Game.start(this.quest, new Dice(seed ? BigInt(seed[1]) : freshSeed()));
      this.saves.beginGame();
      this.show(game);
    });
  }

  /**
   * Gives what to tell the reader if the save is not loaded.
   * @type {(text: string, beforeShowing?: () => void) => (string | Node)[]}
   */
  load(text, beforeShowing = () => {}) {
    const { words, quest } = this;
    try {
      const { game, lost, title } = Game.load(quest, text);
      const savedIn = title && title !== quest.story.about.title ? words.savedIn.replace("…", () => title) : "";
      const goOn = () => {
        beforeShowing();
        this.saves.beginGame(text === this.storage.get(AUTOSAVE) && !lost ? text : "");
        this.show(game);
        this.say(`${savedIn} ${lost ? words.changed : ""}`.trim());
      };
      // Every quest has a `start`. If no more fits, only the reader can tell another story from a renamed one.
      const fits = game.turns.some(({ to }) => ![undefined, quest.main.find("start")].includes(quest.at(to)));
      if (savedIn && !fits)
        return [`${words.unplayable} ${savedIn} `, button(words.loadAnyway, goOn, { class: "plain" })];
      goOn();
      return [];
    } catch (error) {
      if (!(error instanceof SaveError)) throw error;
      return [words[/** @type {"damaged" | "newer" | "unplayable"} */ (error.message)]];
    }
  }

  undo() {
    const game = this.game?.undo();
    if (game) this.show(game);
    else this.undoButton.disabled = true;
  }

  /** @type {(game: Game, station: Station) => void} */
  showScreen(game, station) {
    this.attempt(() => {
      const { words } = station.chapter.language;
      // With the focus on the text, a screen reader reads it, and a long one opens at its top.
      const content = make(
        "div",
        { tabindex: "0", autofocus: "", lang: words.code, dir: words.direction },
        this.screenText(game, station),
      );
      const dialog = openDialog(station.screen, this.words.close, content);
      dialog.classList.add("screen");
      dialog.style.backgroundColor = getComputedStyle(document.documentElement).backgroundColor;
    });
  }

  /** @type {(game: Game, station: Station) => Node} */
  screenText(game, station) {
    return new SceneView(
      new Classes(game.screen(station), this.library),
      station.chapter.language.words,
      () => {},
    ).text();
  }

  /** @param {() => void} turn */
  attempt(turn) {
    try {
      turn();
    } catch (error) {
      if (!(error instanceof TurnError)) throw error;
      this.say(
        this.words.fault,
        make("small", { lang: "en", dir: "ltr" }, `${error.file}:${error.line}: ${error.message}`),
      );
    }
  }

  /** @param {(string | Node)[]} message */
  say(...message) {
    if (!message[0]) return;
    this.notice.replaceChildren(...message);
    scrollToTop();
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
    const screens = this.quest.screensIn(chapter);
    this.screenButtons.replaceChildren(
      ...screens.map((each) => button(each.screen, () => this.showScreen(game, each))),
    );
    const earned = this.achievements.earn(scene.memory);
    this.achievementNotice.replaceChildren(
      ...earned.map((text) => make("span", { class: "block" }, `${words.achievement}: ${text}`)),
    );
    applyLook(chapter, this.library);
    this.main.replaceChildren(article);
    fitPlaced(this.main);
    article.focus({ preventScroll: true });
    scrollToTop();
    this.music.follow(mediaIn(shownParts(scene)), mediaIn(scene.parts));
    this.autosave(game, article);
  }

  /** @type {(game: Game, article: HTMLElement) => void} */
  autosave(game, article) {
    // A status line before the station's own text would make all scenes look alike.
    const own = article.querySelectorAll(".scene > :not(.include)");
    // biome-ignore lint/performance/useDomNodeTextContent: a line break must part the words
    const text = [...own].map((each) => (each instanceof HTMLElement ? each.innerText : "")).join(" ");
    const line = text.replace(/\s+/g, " ").trim() || game.scene.place.id;
    const start = FIRST_WORDS.exec(line)?.[0] ?? "";
    if (this.saves.autosave(game.save(), start === line ? line : start.replace(/[.,;:]*$/, "…")))
      this.say(this.words.otherTab);
    const warning = this.storage.unstored.size ? this.words.cannotSave : "";
    if (warning !== this.storageNotice.textContent) this.storageNotice.textContent = warning;
  }
}
