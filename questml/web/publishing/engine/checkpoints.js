// Between the turns of a save and the positions that they stand for.

/** @import { Quest } from "./quest.js" */
/** @import { Memory, Position } from "./run.js" */
/** @import { SavedTurn, Value } from "./story.js" */
import { ALL_VISITS, MAXIMUM, MINIMUM, VISITS, visitsKey } from "./run.js";
import { nameKey } from "./text.js";
import { asNumber } from "./values.js";

/** @typedef {Pick<Position, "memory" | "carried">} Checkpoint */

/** @type {["min" | "max" | "set", string][]} */
const SECTIONS = [
  ["min", MINIMUM],
  ["max", MAXIMUM],
  ["set", ""],
];

/**
 * What must be put in last, or taken out, to get one memory from the other.
 * @type {(before: Memory, after: Memory) => [string, Value][]}
 */
function changes(before, after) {
  const oldStates = [...before.keys()].filter((key) => before.get(key) === true);
  let next = 0;
  // States keep their order, so from the first that is out of its old order, each is put in anew.
  const changed = [...after].filter(([key, value]) => {
    if (value !== true) return value !== before.get(key);
    while (next < oldStates.length && oldStates[next] !== key) next++;
    return next++ >= oldStates.length;
  });
  const gone = [...before.keys()].filter((key) => !after.has(key));
  return [...gone.map((key) => /** @type {[string, Value]} */ ([key, undefined])), ...changed];
}

/** @type {(before: Checkpoint, after: Position) => SavedTurn} */
export function turnBetween(before, after) {
  /** @type {SavedTurn} */
  const turn = { to: after.place.place, from: after.last?.place, dice: "" };
  for (const [key, value] of changes(before.memory, after.memory)) {
    if (key.startsWith(VISITS)) {
      const colon = key.indexOf(":");
      turn.visits ??= [];
      turn.visits.push([key.slice(VISITS.length, colon), key.slice(colon + 1), asNumber(value)]);
    } else if (key !== ALL_VISITS) {
      const [section, prefix] = SECTIONS.filter(([, start]) => key.startsWith(start))[0];
      turn[section] ??= [];
      turn[section].push([key.slice(prefix.length), value ?? null]);
    }
  }
  if (JSON.stringify(after.carried) !== JSON.stringify(before.carried)) turn.media = after.carried;
  return turn;
}

/** @type {(turns: SavedTurn[], quest: Quest) => Checkpoint} */
export function checkpointAfter(turns, quest) {
  /** @type {Checkpoint} */
  const checkpoint = { memory: new Map(), carried: [] };
  const { memory } = checkpoint;
  /** @type {(key: string, value: Value | null) => void} */
  const put = (key, value) => {
    memory.delete(key);
    if (value !== null) memory.set(key, value);
  };
  for (const turn of turns) {
    for (const [section, prefix] of SECTIONS) {
      for (const [name, value] of turn[section] ?? []) put(prefix + nameKey(name), value);
    }
    for (const [chapter, id, count] of turn.visits ?? []) {
      const key = visitsKey(quest.at([chapter, id])?.place ?? [chapter, id]);
      put(ALL_VISITS, asNumber(memory.get(ALL_VISITS)) + count - asNumber(memory.get(key)));
      put(key, count || null);
    }
    checkpoint.carried = turn.media ?? checkpoint.carried;
  }
  return checkpoint;
}
