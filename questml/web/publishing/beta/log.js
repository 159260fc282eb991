// All that a tester has played and noted, as docs/reference/saves.md describes it.

/** @import { SavedTurn } from "../engine/story.js" */
/** @import { QuestStorage } from "../player/storage.js" */

/** @typedef {{after: number, turn: SavedTurn, station?: string[], note?: string, fault?: string}} LogEntry */
/** @typedef {{version: number, tester: string, log: LogEntry[]}} Feedback */

const FEEDBACK = "beta";

/**
 * The same for a turn that was played and for that turn loaded, which may order its rows differently.
 * @type {(after: number, turn: SavedTurn) => string}
 */
const turnKey = (after, { to, at, choice, typed, dice, set = [] }) =>
  JSON.stringify([after, to, at, choice, typed, dice, [...set].sort()]);

/**
 * It is read anew for each change, as another tab may have added to it.
 * @type {(storage: QuestStorage) => Feedback}
 */
function feedbackIn(storage) {
  const text = storage.get(FEEDBACK);
  try {
    const feedback = JSON.parse(text ?? "");
    if (feedback.log.every((/** @type {LogEntry} */ { turn }) => turn.to)) return feedback;
  } catch {
    if (text) storage.put(`${FEEDBACK} damaged`, text);
  }
  return { version: 1, tester: "", log: [] };
}

/**
 * Adds what the log lacks of a game, and lets `change` edit its last turn's entry. `at` is that entry's index.
 * @type {(storage: QuestStorage, turns: SavedTurn[], change?: (entry: LogEntry, feedback: Feedback) => void) => Feedback & {at: number}}
 */
export function logged(storage, turns, change) {
  const feedback = feedbackIn(storage);
  const { log } = feedback;
  const known = new Map(log.map(({ after, turn }, index) => [turnKey(after, turn), index]));
  let at = -1;
  for (const turn of turns) at = known.get(turnKey(at, turn)) ?? log.push({ after: at, turn }) - 1;
  change?.(log[at], feedback);
  const whole = { ...feedback, at };
  storage.put(FEEDBACK, JSON.stringify(whole));
  return whole;
}
