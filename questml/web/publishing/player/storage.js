/** @import { Story } from "../engine/story.js" */

const MIGRATED = "migrated";

/** A quest's part of the browser's storage. What that refuses is kept for as long as the page is open. */
export class QuestStorage {
  /** @type {Map<string, string>} */
  unstored = new Map();

  /** @param {Story} story */
  constructor({ id, untitled }) {
    const byName = `questml:${id}:`;
    // Only its address tells an untitled quest from the next. A host may serve a page with or without this ending.
    const address = encodeURIComponent(location.pathname.replace(/((?<=\/)index)?\.html?$/, ""));
    /** @type {string} */
    this.prefix = untitled ? `questml:${id}@${address}:` : byName;
    if (untitled && !this.get(MIGRATED)) this.copyFrom(byName);
  }

  /**
   * Pages of the first release keep untitled quests by name. Those saves may be another quest's, so they stay there.
   * @param {string} prefix
   */
  copyFrom(prefix) {
    const slots = storedSlots(prefix);
    for (const slot of slots) this.put(slot, this.get(slot) ?? localStorage[prefix + slot]);
    if (slots.length && !this.unstored.size) this.put(MIGRATED, "1");
  }

  /**
   * What the quest's other tabs see too.
   * @param {string} slot
   */
  stored(slot) {
    return withStorage((storage) => storage.getItem(this.prefix + slot));
  }

  /** @param {string} slot */
  get(slot) {
    return this.unstored.get(slot) ?? this.stored(slot);
  }

  /**
   * Whether it will outlast the page. What was refused before is tried again.
   * @type {(slot: string, text: string) => boolean}
   */
  put(slot, text) {
    for (const [key, value] of this.unstored.set(slot, text)) {
      withStorage((storage) => {
        storage.setItem(this.prefix + key, value);
        this.unstored.delete(key);
      });
    }
    return !this.unstored.has(slot);
  }

  /** @param {string} slot */
  remove(slot) {
    this.unstored.delete(slot);
    withStorage((storage) => storage.removeItem(this.prefix + slot));
  }

  /** @param {string} start */
  slots(start) {
    return [...new Set([...storedSlots(this.prefix), ...this.unstored.keys()])].filter((slot) =>
      slot.startsWith(start),
    );
  }
}

/**
 * Even asking for `localStorage` throws where it is blocked.
 * @type {<Result>(action: (storage: Storage) => Result) => Result | undefined}
 */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}

/** @param {string} prefix */
function storedSlots(prefix) {
  return (withStorage(Object.keys) ?? [])
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length));
}
