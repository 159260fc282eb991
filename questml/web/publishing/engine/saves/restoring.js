// From the turns of a save to scenes of the quest as it is now. engine/saves/ and docs/reference/saves.md have the reasons.

/** @import { Clock } from "../clock.js" */
/** @import { Quest, Station } from "../quest.js" */
/** @import { Entry, Frame, Position } from "../run.js" */
/** @import { MenuData, SavedPosition, SavedTurn, Value } from "../story.js" */
import { Dice } from "../dice.js";
import { asNumber } from "../expressions/values.js";
import { TurnError } from "../faults.js";
import { ALL_VISITS, ownKey, Run, visitsKey } from "../run.js";
import { nameKey } from "../text.js";
import { resume } from "../turn.js";
import { defaultOf, SECTIONS } from "./recording.js";

/** @typedef {Pick<Position, "memory" | "carried"> & {calls: SavedPosition[]}} Reached */
/**
 * A turn or its stop, with the memory and the calls that the differences up to it come to.
 * @typedef {Reached & {keys: SavedPosition}} Saved
 */
/** @typedef {{entry: Entry, scene: Run, hold: string[]}} Arrival */

/**
 * The menu that has most of these names. Those without an equal count first, as no order can mislead them.
 * @type {(station: Station, names: string[]) => MenuData | undefined}
 */
function menuNamed({ menus, renamed }, names) {
  /** @param {string} name */
  const menuOf = (name) => menus.findLast((menu) => menu[2].includes(name));
  /** @type {Map<MenuData, number>} */
  const votes = new Map();
  for (const name of names.map((each) => renamed.get(each) ?? each)) {
    const isSure = name.startsWith("mark ") || (name.split(" ").length === 2 && !menuOf(`${name} 2`));
    const menu = menuOf(name);
    if (menu) votes.set(menu, (votes.get(menu) ?? 0) + 1 + Number(isSure) * (names.length + 1));
  }
  return [...votes].sort((one, other) => other[1] - one[1])[0]?.[0];
}

/** @type {(station: Station, name: string) => number | undefined} */
const pointNamed = ({ points, renamed }, name) =>
  [...points].find(([, each]) => each === (renamed.get(name) ?? name))?.[0];

/** Goes through a save. Whatever is gone from the quest, or fails, gives undefined. */
export class Restorer {
  /** @type {Map<string, number>} As saved, since two stations may have become one. */
  visits = new Map();
  /** @type {Station | undefined} That of the latest turn that still plays. */
  latest;

  /**
   * @param {Quest} quest
   * @param {string[]} was the names that were former ones already when the game was saved
   * @param {Clock} clock
   */
  constructor(quest, was, clock) {
    this.quest = quest;
    this.clock = clock;
    this.variables = new Map(quest.story.renames.filter(([old]) => !was.includes(old)));
    /** @type {Reached} */
    this.reached = { memory: new Map(quest.declared), carried: [], calls: [] };
  }

  /** @param {string} name */
  variable(name) {
    return this.variables.get(nameKey(name)) ?? nameKey(name);
  }

  /** @type {(rows?: [string, Value | null][], prefix?: string) => [string, Value][]} */
  values(rows = [], prefix = "") {
    return rows.map(([name, value]) => {
      const key = prefix + this.variable(name);
      return [key, value === false ? undefined : (value ?? defaultOf(this.quest, key))];
    });
  }

  /** @param {SavedPosition} keys */
  apply(keys) {
    const { quest, reached } = this;
    const { memory } = reached;
    /** @type {(key: string, value: Value) => void} */
    const put = (key, value) => {
      if (value === undefined || value === true) memory.delete(key);
      if (value !== undefined) memory.set(key, value);
    };
    for (const [section, prefix] of SECTIONS) for (const row of this.values(keys[section], prefix)) put(...row);
    for (const [chapter, id, name, number] of keys.own ?? []) {
      const station = quest.at([chapter, id]);
      const [text, ...part] = name.startsWith("text ") ? name.split(/(?= part )/) : [name];
      const today = (station?.renamed.get(text) ?? text) + part.join("");
      put(ownKey(station?.place ?? [chapter, id], today), number || undefined);
    }
    for (const [chapter, id, count] of keys.visits ?? []) {
      const more = count - (this.visits.get(visitsKey([chapter, id])) ?? 0);
      this.visits.set(visitsKey([chapter, id]), count);
      for (const key of [visitsKey(quest.at([chapter, id])?.place ?? [chapter, id]), ALL_VISITS]) {
        put(key, asNumber(memory.get(key)) + more || undefined);
      }
    }
    reached.carried = keys.media ?? reached.carried;
    reached.calls = keys.calls ?? reached.calls;
  }

  /** @type {(keys: SavedPosition) => Saved} */
  after(keys) {
    this.apply(keys);
    return { ...this.reached, memory: new Map(this.reached.memory), keys };
  }

  /** @param {SavedTurn} turn */
  play(turn) {
    const start = this.after(turn);
    const arrival = turn.stop ? this.arrive(turn, start, this.after(turn.stop)) : this.show(turn, start);
    this.latest = arrival?.scene.place ?? this.latest;
    return arrival;
  }

  /**
   * Run on from the checkpoint if that comes to where the turn stopped, and else show that stop itself.
   * @type {(turn: SavedTurn, start: Saved, stop: Saved) => Arrival | undefined}
   */
  arrive(turn, start, stop) {
    const { to, menu, set = [] } = stop.keys;
    const [again, entry, place] = [this.show(turn, start), this.entry(stop), this.quest.at(to)];
    const wait = menu && place && (menuNamed(place, menu)?.[1] ?? -1);
    /** @param {Arrival} [arrival] */
    const stopsThere = (arrival) => arrival && arrival.scene.place === place && arrival.scene.menu === wait;
    if (!entry) return !menu || stopsThere(again) ? again : undefined;
    /** @param {readonly Frame[]} calls */
    const returns = (calls) => JSON.stringify(calls.map(({ routine, at }) => [routine.station.place, at]));
    if (again && stopsThere(again) && returns(again.scene.calls) === returns(entry.calls)) return again;
    const { points, menus, routine } = entry.place;
    if (menu || !(points.size || menus.length || routine.body)) {
      // What the turn has set must not be set a second time, as by an include that counts the hours.
      const there = this.show({ ...turn, hold: [...(turn.set ?? []), ...set].map(([name]) => name) }, stop);
      if (stopsThere(there)) return there;
    }
    return again ?? (menu && this.show(turn, stop));
  }

  /** @type {(turn: SavedTurn, saved: Saved) => Arrival | undefined} */
  show(turn, saved) {
    const entry = this.entry(saved);
    if (!entry) return;
    const hold = [...new Set(turn.hold?.map((name) => this.variable(name)))];
    const scene = new Run(this.quest, entry, new Dice(BigInt(turn.dice), turn.rolls), () => turn.clock ?? this.clock());
    scene.held = hold;
    try {
      resume(scene, entry);
    } catch (error) {
      if (error instanceof TurnError) return;
      throw error;
    }
    // A held variable ends the turn as it began it, even in a station that resets.
    scene.held = [];
    for (const key of hold) scene.set(key, entry.memory.get(key));
    return { entry, scene, hold };
  }

  /** @param {SavedPosition} keys */
  last({ from }) {
    return from && (this.quest.at(from) ?? this.latest);
  }

  /** @type {(saved: Saved) => Entry | undefined} */
  entry({ keys, memory, carried, calls: savedCalls }) {
    const { to, menu, at: name, shown } = keys;
    const place = this.quest.at(to);
    if (!place || (!menu && name?.startsWith("call "))) return;
    const at = menu ? menuNamed(place, menu)?.[0] : name === undefined ? 0 : pointNamed(place, name);
    const calls = savedCalls.flatMap((each) => this.frame(each) ?? []);
    if (at === undefined || calls.length < savedCalls.length) return;
    return { place, last: this.last(keys), memory, carried, at, calls, wasShown: Boolean(shown || menu) };
  }

  /** @type {(keys: SavedPosition) => Frame | undefined} */
  frame(keys) {
    const { to, menu, at: name = "", shown = false, within = false, set } = keys;
    const station = this.quest.at(to);
    if (!station || !(menu || name.startsWith("call "))) return;
    const at = menu ? menuNamed(station, menu)?.[1] : pointNamed(station, name);
    if (at === undefined) return;
    const [last, saved] = [this.last(keys), this.values(set)];
    return { routine: station.routine, at: at + 1, last, shown, within, saved, shared: Boolean(menu) };
  }
}
