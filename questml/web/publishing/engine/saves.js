// A save's JSON, as docs/saves.md describes it.

/** @import { SavedTurn } from "./story.js" */
import { LARGEST } from "./values.js";

/** @typedef {{title: string, seconds: number, turns: SavedTurn[]}} Save */
/** @typedef {(value: any) => boolean} Shape */

const FORMAT = "questml save";
const VERSION = 1;

/** Its message is `damaged`, `newer` or `unplayable`, for the player to put into words. */
export class SaveError extends Error {}

/** @param {Save} save */
export const saveText = (save) => `${JSON.stringify({ format: FORMAT, version: VERSION, ...save })}\n`;

/** @type {Shape} */
const isText = (value) => typeof value === "string";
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

/** @type {Record<string, Shape>} */
const TURN_SHAPES = {
  to: rowOf(isText, isText),
  from: rowOf(isText, isText),
  set: listOf(rowOf(isText, (value) => value === null || value === true || isText(value) || isNumber(value))),
  min: isBounds,
  max: isBounds,
  visits: listOf(rowOf(isText, isText, isCount)),
  media: listOf((medium) => ["kind", "source", "text", "classes", "chapter"].every((key) => isText(medium?.[key]))),
  rolls: listOf((roll) => isThreeWholes(roll) && roll[0] <= roll[2] && roll[2] <= roll[1]),
  dice: (state) => isText(state) && /^\d{1,20}$/.test(state),
  clock: rowOf(isCount, isText, (weekday) => isCount(weekday) && weekday < 7),
  hold: listOf(isText),
};

/** @type {Shape} */
const isTurn = (turn) =>
  turn?.to && turn.dice && Object.entries(TURN_SHAPES).every(([key, fits]) => !(key in turn) || fits(turn[key]));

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
