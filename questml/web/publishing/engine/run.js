/** @import { Clock, Moment } from "./clock.js" */
/** @import { Dice, Roll } from "./dice.js" */
/** @import { Medium, Part } from "./layout.js" */
/** @import { Offer } from "./offer.js" */
/** @import { Quest, Routine, Station } from "./quest.js" */
/** @import { Value } from "./story.js" */

import { asNumber } from "./expressions/values.js";
import { Fault, SCENE_LENGTH, TURN_TEXT } from "./faults.js";
import { lengthOf, strip } from "./text.js";

/**
 * Variables by `nameKey`, with states in the order in which they became true. Other keys start with a space.
 * @typedef {Map<string, Value>} Memory
 */
/** @typedef {{place: Station, last?: Station, memory: Memory, carried: Medium[]}} Position */
/**
 * A position in mid-turn: the code of its place is about to run from `at`.
 * @typedef {Position & {at: number, calls: readonly Frame[], wasShown: boolean}} Entry
 */
/**
 * A call in progress, as in core/routine.py.
 * @typedef {object} Frame
 * @property {Routine} routine
 * @property {number} at
 * @property {Station | undefined} last
 * @property {boolean} shown
 * @property {boolean} within
 * @property {[string, Value][]} saved
 * @property {boolean} shared
 */

export const MINIMUM = " min ";
export const MAXIMUM = " max ";
export const VISITS = " visits ";
export const ALL_VISITS = " all visits";
export const OWN = " own ";

/** @type {(place: [string, string], name: string) => string} */
export const ownKey = (place, name) => `${OWN}${place.join(":")}\n${name}`;

/** @param {[string, string]} place */
export const visitsKey = (place) => VISITS + place.join(":");

/** The state of a turn while it runs. It is thrown away if the turn fails, and is the scene if it does not. */
export class Run {
  /** @type {Part[]} */
  parts = [];
  /** @type {Offer[]} */
  offers = [];
  /** @type {{partsBefore: Part[], close: (content: Part[]) => void}[]} Those that are open, from the outermost. */
  boxes = [];
  /** @type {readonly Frame[]} */
  calls = [];
  /** Whether this visit has shown a scene. */
  wasShown = true;
  guests = 0;
  menuStart = 0;
  /** @type {number | undefined} The index of the wait, if the visit waits at a menu. */
  menu;
  /** @type {string | undefined} */
  ending;
  /** @type {Roll[]} */
  rolls = [];
  /** @type {Moment | undefined} */
  moment;
  /** @type {Station[]} */
  jumps = [];
  /** @type {string[]} The variables that setters leave alone, as a save may ask. */
  held = [];
  shownLength = 0;
  madeLength = 0;

  /**
   * @param {Quest} quest
   * @param {Position} position
   * @param {Dice} dice
   * @param {Clock} clock
   */
  constructor(quest, { place, last, memory, carried }, dice, clock) {
    this.quest = quest;
    this.dice = dice;
    this.clock = clock;
    this.place = place;
    this.last = last;
    this.memory = new Map(memory);
    this.carried = carried;
    /** The one whose code runs, which may be a guest. */
    this.routine = quest.outside;
  }

  get chapter() {
    return this.routine.station.chapter;
  }

  /** The offers that can be taken. */
  get choices() {
    return this.offers.filter((offer) => offer.kind === "plain");
  }

  /** @type {(at: number) => Entry} */
  entry(at) {
    const { place, last, memory, carried, calls, wasShown } = this;
    return { place, last, memory: new Map(memory), carried, at, calls, wasShown };
  }

  /** @param {Routine} routine */
  beginVisit({ station }) {
    if (this.wasShown) this.last = this.place;
    this.place = station;
    this.wasShown = false;
  }

  /** @param {number} keptLength */
  dropScene(keptLength) {
    [this.parts, this.offers] = [[], []];
    this.madeLength += this.shownLength - keptLength;
    this.shownLength = keptLength;
  }

  /**
   * False unsets it. A state that becomes true comes last among the states.
   * @type {(key: string, value: Value) => void}
   */
  set(key, value = false) {
    if (this.held.includes(key) || value === this.memory.get(key)) return;
    if (typeof value === "boolean") this.memory.delete(key);
    if (value !== false) this.memory.set(key, value);
  }

  forget() {
    this.memory.clear();
    this.held = [];
    this.calls = [];
  }

  /** @type {(key: string, number: number) => number} */
  clamped(key, number) {
    const low = asNumber(this.memory.get(MINIMUM + key) ?? -Infinity);
    return Math.min(Math.max(number, low), asNumber(this.memory.get(MAXIMUM + key) ?? Infinity));
  }

  /** @param {Station} station */
  countVisit(station) {
    for (const key of [visitsKey(station.place), ALL_VISITS]) {
      this.memory.set(key, asNumber(this.memory.get(key)) + 1);
    }
  }

  /** @param {string} text */
  made(text) {
    this.madeLength += lengthOf(text);
    if (this.madeLength > TURN_TEXT.most) throw new Fault(TURN_TEXT.exceededBy("this turn"));
    return text;
  }

  /** @param {string} text */
  shown(text) {
    this.shownLength += lengthOf(text);
    if (this.shownLength > SCENE_LENGTH.most) throw new Fault(SCENE_LENGTH.exceededBy("this scene"));
    return text;
  }

  /** @type {(low: number, high: number) => number} */
  roll(low, high) {
    const result = this.dice.roll(low, high);
    this.rolls.push([low, high, result]);
    return result;
  }

  /** @param {string} target */
  visits(target) {
    if (strip(target) === "*") return asNumber(this.memory.get(ALL_VISITS));
    const point = this.quest.point(target, this.routine);
    if (!point) return 0;
    const { place } = point.routine.station;
    return asNumber(this.memory.get(point.mark ? ownKey(place, `mark ${point.mark}`) : visitsKey(place)));
  }

  /** @param {string} name */
  builtIn(name) {
    const { quest, chapter } = this;
    if (name === "qmlStation") return quest.targetFor(this.place, chapter);
    if (name === "qmlLastStation") return this.last ? quest.targetFor(this.last, chapter) : "";
    if (name === "qmlTitle") return chapter.data.title;
    if (name === "qmlVersion") return "2.032";
    if (name === "qmlServer") return "false";
    this.moment ??= this.clock();
    const [seconds, time, weekday] = this.moment;
    if (name === "qmlDay") return chapter.language.weekdays[weekday];
    if (name === "qmlTime") return time;
    return name === "qmlSeconds" ? seconds : Math.floor(seconds / 60);
  }
}
