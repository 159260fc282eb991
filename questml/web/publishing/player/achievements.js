/** @import { Memory } from "../engine/run.js" */
/** @import { Story } from "../engine/story.js" */
/** @import { QuestStorage } from "./storage.js" */
import { isTrue } from "../engine/expressions/values.js";

const SLOT = "achievement:";

/** Those that the reader has earned in any game. Each has a slot of its own, so that no tab overwrites another's. */
export class Achievements {
  /**
   * @param {Story} story
   * @param {QuestStorage} storage
   */
  constructor(story, storage) {
    this.all = story.achievements;
    this.storage = storage;
  }

  /** @param {string[]} keys */
  isEarned(keys) {
    return keys.some((key) => this.storage.get(SLOT + key));
  }

  earned() {
    return this.all.filter(([keys]) => this.isEarned(keys)).map(([, text]) => text);
  }

  /**
   * Stores those that are true for the first time, and gives their texts.
   * @param {Memory} memory
   */
  earn(memory) {
    const fresh = this.all.filter(([keys]) => isTrue(memory.get(keys[0])) && !this.isEarned(keys));
    for (const [[key]] of fresh) this.storage.put(SLOT + key, JSON.stringify({ version: 1, date: Date.now() }));
    return fresh.map(([, text]) => text);
  }
}
