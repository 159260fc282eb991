// The saves in the browser's storage, as docs/reference/saves.md describes them.

/** @import { SavedTurn } from "../engine/story.js" */
/** @import { QuestStorage } from "./storage.js" */

/** @typedef {{slot: string, text: string, game: string, date: number, scene: string, turns?: SavedTurn[]}} SavedGame */

export const AUTOSAVE = "auto";
export const NAMED = "named:";
const EARLIER = "earlier";
const EARLIER_GAMES = 10;

const newGameId = () => `:${Math.random().toString(36).slice(2)}`;

/**
 * Whatever the order of their keys, which loading may change.
 * @param {SavedTurn[]} [turns]
 */
const movesIn = (turns) => JSON.stringify([turns].flat().map((turn) => Object.entries(turn ?? {}).sort()));

/**
 * A save that cannot be read has no `turns`.
 * @type {(slot: string, text: string) => SavedGame}
 */
function savedGame(slot, text) {
  const unknown = { slot, text, game: "", date: 0, scene: "" };
  try {
    const { turns, browser } = JSON.parse(text);
    return { ...unknown, scene: turns.at(-1).to[1], ...browser, turns };
  } catch {
    return unknown;
  }
}

/** The autosave, the named saves, and the games that a restart, a load or another tab has replaced. */
export class SavedGames {
  /** Tells this tab's game from those of other tabs, even if they went on from the same save. */
  game = newGameId();
  /** The autosave that this tab last wrote, or went on from. */
  latest = "";

  /** @param {QuestStorage} storage */
  constructor(storage) {
    this.storage = storage;
  }

  /** @param {string} start */
  newestFirst(start) {
    const saves = this.storage.slots(start).map((slot) => savedGame(slot, this.storage.get(slot) ?? ""));
    return saves.sort((one, other) => other.date - one.date || one.slot.localeCompare(other.slot));
  }

  named() {
    return this.newestFirst(NAMED);
  }

  earlier() {
    return this.newestFirst(EARLIER);
  }

  /**
   * The tab's game so far joins the earlier games.
   * @param {string} continued the autosave, if the new game goes on from it
   */
  beginGame(continued = "") {
    for (const text of new Set([this.latest, this.storage.get(AUTOSAVE)]))
      if (text && text !== continued) this.keep(text);
    this.game = newGameId();
    this.latest = continued;
  }

  /**
   * Whether it took the place of another tab's game, which is then among the earlier games.
   * @type {(save: string, scene: string) => boolean}
   */
  autosave(save, scene) {
    const stored = this.storage.stored(AUTOSAVE);
    const isOthers = stored && stored !== this.latest && savedGame("", stored).game !== this.game;
    this.storage.remove(EARLIER + this.game);
    const replaced = isOthers && this.keep(stored) && this.latest;
    this.latest = JSON.stringify({ ...JSON.parse(save), browser: { game: this.game, date: Date.now(), scene } });
    this.storage.put(AUTOSAVE, this.latest);
    return Boolean(replaced);
  }

  /**
   * Whether it will outlast the page. A name that is taken gets a number, so that no save is lost.
   * @param {string} name
   */
  saveAs(name) {
    let slot = NAMED + name;
    for (let number = 2; this.storage.get(slot); number++) slot = `${NAMED}${name} (${number})`;
    return this.storage.put(slot, this.latest);
  }

  /**
   * Whether it was worth keeping: a game without a move, or a second copy of one, would only push out another.
   * @param {string} text
   */
  keep(text) {
    const { game, turns } = savedGame("", text);
    const moves = movesIn(turns);
    /** @param {SavedGame} other */
    const isSame = (other) => other.text === text || (turns && movesIn(other.turns) === moves);
    if (turns?.length === 1 || this.named().some(isSame)) return false;
    for (const { slot } of this.earlier().filter(isSame)) this.storage.remove(slot);
    const kept = EARLIER + (game || newGameId());
    this.storage.put(kept, text);
    const others = this.earlier().filter(({ slot }) => slot !== kept);
    for (const { slot } of others.slice(EARLIER_GAMES - 1)) this.storage.remove(slot);
    return true;
  }
}
