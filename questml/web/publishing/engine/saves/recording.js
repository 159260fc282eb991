// From positions to the turns of a save, as in engine/saves/recording.py.

/** @import { Quest } from "../quest.js" */
/** @import { Entry, Frame, Memory, Run } from "../run.js" */
/** @import { SavedPosition, SavedTurn, Value } from "../story.js" */
import { ALL_VISITS, MAXIMUM, MINIMUM, OWN, VISITS } from "../run.js";

/**
 * What the differences of a save have come to.
 * @typedef {Pick<Entry, "memory" | "carried"> & {calls: readonly (Frame | SavedPosition)[]}} Checkpoint
 */

/** @type {["min" | "max" | "set", string][]} */
export const SECTIONS = [
  ["min", MINIMUM],
  ["max", MAXIMUM],
  ["set", ""],
];

/**
 * That of a declared number, string or bound. A state that is unset is only false.
 * @type {(quest: Quest, key: string) => Value}
 */
export const defaultOf = ({ declared }, key) => (declared.get(key) === true ? undefined : declared.get(key));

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

/** @type {<Keys extends object>(keys: Keys) => Keys} */
const withoutEmpty = (keys) =>
  /** @type {never} */ (Object.fromEntries(Object.entries(keys).filter(([, value]) => value && value.length !== 0)));

/** @param {string} place */
const placeIn = (place) => [place.slice(0, place.indexOf(":")), place.slice(place.indexOf(":") + 1)];

/** @type {(quest: Quest, key: string, value: Value) => [string, Value | null]} */
const setRow = (quest, key, value) => [key, value ?? (defaultOf(quest, key) === undefined ? null : false)];

/** @type {(quest: Quest, key: string, value: Value) => [section: string, row: unknown[]]} */
function rowFor(quest, key, value) {
  if (key.startsWith(VISITS)) return ["visits", [...placeIn(key.slice(VISITS.length)), value ?? 0]];
  if (key.startsWith(OWN)) {
    const end = key.lastIndexOf("\n");
    return ["own", [...placeIn(key.slice(OWN.length, end)), key.slice(end + 1), value ?? 0]];
  }
  const [section, prefix] = SECTIONS.filter(([, start]) => key.startsWith(start))[0];
  return [section, prefix ? [key.slice(prefix.length), value ?? null] : setRow(quest, key, value)];
}

/** @type {(quest: Quest, frame: Frame) => SavedPosition} */
function savedCall(quest, { routine: { station }, at, last, shown, within, saved, shared }) {
  const point = shared ? { menu: station.menuAt(at - 1)?.[2] } : { at: station.points.get(at - 1) };
  const set = saved.map(([key, value]) => setRow(quest, key, value));
  return withoutEmpty({ to: station.place, from: last?.place, ...point, shown, within, set });
}

/** @type {(quest: Quest, before: Checkpoint, after: Entry | Run) => Partial<SavedPosition>} */
function difference(quest, before, { memory, carried, calls }) {
  /** @type {Record<string, unknown[]>} */
  const found = {};
  for (const [key, value] of changes(before.memory, memory)) {
    if (key === ALL_VISITS) continue;
    const [section, row] = rowFor(quest, key, value);
    found[section] ??= [];
    found[section].push(row);
  }
  if (JSON.stringify(carried) !== JSON.stringify(before.carried)) found.media = carried;
  const [old, now] = [before.calls, calls].map((all) =>
    all.map((each) => ("to" in each ? each : savedCall(quest, each))),
  );
  if (JSON.stringify(now) !== JSON.stringify(old)) found.calls = now;
  return found;
}

/**
 * The turn that ran from an entry to a scene. `move` has its choice and its rolls.
 * @type {(before: Checkpoint, entry: Entry, scene: Run, move: Partial<SavedTurn>) => SavedTurn}
 */
export function recorded(before, entry, scene, move) {
  const [{ quest }, { place, last, at, wasShown }] = [scene, entry];
  const point = { at: place.points.get(at), menu: place.menuAt(at)?.[2] };
  const start = { to: place.place, from: last?.place, ...(at ? point : {}), shown: wasShown };
  /** @type {SavedTurn} */
  const turn = { ...withoutEmpty({ ...start, ...move, clock: scene.moment }), dice: `${scene.dice.state}` };
  if (scene.menu !== undefined || at || entry.calls.length || scene.calls.length) {
    const stop = { to: scene.place.place, from: scene.last?.place, menu: scene.place.menuAt(scene.menu)?.[2] };
    turn.stop = { ...withoutEmpty(stop), ...difference(quest, entry, scene) };
  }
  return { ...turn, ...difference(quest, before, entry) };
}
