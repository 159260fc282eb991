// A save's JSON, as docs/reference/saves.md describes it.

import { LARGEST } from "../expressions/values.js";
/** @import { SavedTurn } from "../story.js" */
import { CALLS } from "../faults.js";

/** @typedef {{title: string, seconds: number, turns: SavedTurn[]}} Save */
/** @typedef {(value: any) => boolean} Shape */

const FORMAT = "questml save";
const VERSION = 2;
const KEYS_OF_VERSION_2 = ["stop", "own", "calls", "was", "shown"];

/** Its message is `damaged`, `newer` or `unplayable`, for the player to put into words. */
export class SaveError extends Error {}

/**
 * In the lowest version that can hold it.
 * @param {Save} save
 */
export function saveText(save) {
  const version = save.turns.some((turn) => KEYS_OF_VERSION_2.some((key) => key in turn)) ? 2 : 1;
  return `${JSON.stringify({ format: FORMAT, version, ...save })}\n`;
}

/** @type {Shape} */
const isText = (value) => typeof value === "string";
/** @type {Shape} */
const isFlag = (value) => typeof value === "boolean";
/** @type {Shape} */
const isNumber = (value) => typeof value === "number" && Math.abs(value) <= LARGEST;
/** @type {Shape} */
const isCount = (value) => Number.isInteger(value) && isNumber(value) && value >= 0;
/** @type {(...shapes: Shape[]) => Shape} */
const rowOf =
  (...shapes) =>
  (row) =>
    Array.isArray(row) && row.length === shapes.length && shapes.every((fits, at) => fits(row[at]));
/** @type {(fits: Shape) => Shape} */
const listOf = (fits) => (list) => Array.isArray(list) && list.every(fits);

const isBounds = listOf(rowOf(isText, (bound) => bound === null || isNumber(bound)));
const isThreeWholes = rowOf(Number.isInteger, Number.isInteger, Number.isInteger);

/** @type {Record<string, Shape>} A turn's keys, of which a stop and a call have some. */
const SHAPES = {
  to: rowOf(isText, isText),
  from: rowOf(isText, isText),
  set: listOf(rowOf(isText, (value) => value === null || isFlag(value) || isText(value) || isNumber(value))),
  min: isBounds,
  max: isBounds,
  visits: listOf(rowOf(isText, isText, isCount)),
  media: listOf((medium) => ["kind", "source", "text", "classes", "chapter"].every((key) => isText(medium?.[key]))),
  rolls: listOf((roll) => isThreeWholes(roll) && roll[0] <= roll[2] && roll[2] <= roll[1]),
  dice: (state) => isText(state) && /^\d{1,20}$/.test(state),
  clock: rowOf(isCount, isText, (weekday) => isCount(weekday) && weekday < 7),
  hold: listOf(isText),
  at: isText,
  menu: listOf(isText),
  shown: isFlag,
  within: isFlag,
  own: listOf(rowOf(isText, isText, isText, isCount)),
  was: listOf(isText),
  calls: (calls) => listOf(isPosition)(calls) && calls.length <= CALLS.most,
  stop: (stop) => isPosition(stop),
};

/** @type {Shape} */
const isPosition = (keys) =>
  keys?.to && Object.entries(SHAPES).every(([key, fits]) => !Object.hasOwn(keys, key) || fits(keys[key]));
/** @type {Shape} */
const isTurn = (turn) => isPosition(turn) && turn.dice;

/** @param {boolean} sound */
function damagedUnless(sound) {
  if (!sound) throw new SaveError("damaged");
}

/**
 * The first object, which may take many lines, and then each whole line of the journal.
 * @param {string} text
 */
function objectsIn(text) {
  const journal = /\n(?=\{\s*"keep")|\n(?=\{[^\n}]*$)/.exec(text)?.index ?? text.length;
  const lines = text.slice(journal).split("\n").slice(0, -1);
  try {
    return [text.slice(0, journal).trim(), ...lines.filter((line) => line.trim())].map((each) => JSON.parse(each));
  } catch {
    throw new SaveError("damaged");
  }
}

/** @type {(text: string) => Save} */
export function readSave(text) {
  const [head, ...journal] = objectsIn(text.trimStart());
  damagedUnless(head?.format === FORMAT && Number.isInteger(head.version));
  if (head.version > VERSION) throw new SaveError("newer");
  let { title = "", seconds = 0, turns } = head;
  damagedUnless(isText(title) && Array.isArray(turns));
  for (const entry of journal) {
    damagedUnless(isCount(entry?.keep) && entry.keep <= turns.length && Array.isArray(entry.turns));
    turns.length = entry.keep;
    for (const turn of entry.turns) turns.push(turn);
    seconds = entry.seconds;
  }
  damagedUnless(isNumber(seconds) && turns.length > 0 && turns.every(isTurn));
  return { title, seconds: Math.trunc(seconds), turns };
}
