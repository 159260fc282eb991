export const AUTOSAVE = "auto";
export const EARLIER = "earlier";
export const NAMED = "named:";

/** A quest's saves in the browser's storage. What that refuses is kept for as long as the page is open. */
export class Shelf {
  /** @type {Map<string, string>} */
  unstored = new Map();

  /** @param {string} id */
  constructor(id) {
    this.prefix = `questml:${id}:`;
  }

  /**
   * Even asking for `localStorage` throws where it is blocked.
   * @type {<Result>(action: (storage: Storage) => Result) => Result | undefined}
   */
  attempt(action) {
    try {
      return action(localStorage);
    } catch {
      return undefined;
    }
  }

  /** @param {string} slot */
  get(slot) {
    return this.unstored.get(slot) ?? this.attempt((storage) => storage.getItem(this.prefix + slot));
  }

  /**
   * Whether it will outlast the page.
   * @type {(slot: string, text: string) => boolean}
   */
  put(slot, text) {
    this.unstored.set(slot, text);
    this.attempt((storage) => {
      storage.setItem(this.prefix + slot, text);
      this.unstored.delete(slot);
    });
    return !this.unstored.has(slot);
  }

  /** @param {string} slot */
  remove(slot) {
    this.unstored.delete(slot);
    this.attempt((storage) => storage.removeItem(this.prefix + slot));
  }

  /** The slots that a player picks from, in order. */
  slots() {
    const keys = (this.attempt(Object.keys) ?? []).filter((key) => key.startsWith(this.prefix));
    const all = new Set([...keys.map((key) => key.slice(this.prefix.length)), ...this.unstored.keys()]);
    return [...all].filter((slot) => slot === EARLIER || slot.startsWith(NAMED)).sort();
  }
}
