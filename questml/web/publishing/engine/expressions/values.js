/** @import { Value } from "../story.js" */
import { Fault, STRING_LENGTH } from "../faults.js";
import { caseless, compareTexts, DIRECTION_MARKS, lower, strip } from "../text.js";

export const LARGEST = 2 ** 53;

/** @param {string} text */
export function speltNumber(text) {
  const bare = strip(text.replace(DIRECTION_MARKS, ""));
  return /^[+-]?(\d+(\.\d*)?|\.\d+)$/.test(bare) ? Number(bare) : undefined;
}

/** @param {Value} value */
export const asNumber = (value) => (typeof value === "string" ? speltNumber(value) || 0 : Number(value || 0));

/** @type {(value: Value) => string} */
export function asText(value) {
  if (typeof value === "number") return Number.isInteger(value) ? `${BigInt(value)}` : fractionText(value);
  if (typeof value === "string") return value;
  return value ? "true" : "0";
}

/**
 * At most 15 digits, without an exponent. A half goes to the even digit, where `toExponential` would round it up.
 * @param {number} number
 */
function fractionText(number) {
  const size = Math.abs(number);
  const exact = size.toExponential(99);
  const rounded = /^\d\.\d{13}[02468]50+e/.test(exact) ? exact : size.toExponential(14);
  const digits = rounded[0] + rounded.slice(2, 16);
  const before = Number(rounded.split("e")[1]) + 1;
  const padded = before > 0 ? digits.padEnd(before, "0") : "0".repeat(1 - before) + digits;
  const point = Math.max(before, 1);
  const fraction = `.${padded.slice(point)}`.replace(/\.?0*$/, "");
  return `${number < 0 ? "-" : ""}${padded.slice(0, point)}${fraction}`;
}

/** @param {Value} value */
export function isTrue(value) {
  if (typeof value !== "string") return Boolean(value);
  return !["", "false"].includes(lower(strip(value))) && speltNumber(value) !== 0;
}

/**
 * -1, 0 or 1: as numbers, unless one side is a string that spells none.
 * @type {(left: Value, right: Value) => number}
 */
export function compare(left, right) {
  if ([left, right].some((side) => typeof side === "string" && speltNumber(side) === undefined)) {
    const [one, other] = [left, right].map((side) => (side === undefined ? "" : caseless(strip(asText(side)))));
    return compareTexts(one, other);
  }
  const [one, other] = [left, right].map(asNumber);
  return Number(one > other) - Number(one < other);
}

/** @param {number} number */
export function checked(number) {
  if (Math.abs(number) <= LARGEST) return number;
  throw new Fault("the result is too large: numbers go up to 9,007,199,254,740,992, either side of zero");
}

/** @param {number} length */
export function checkLength(length) {
  if (length > STRING_LENGTH.most) throw new Fault(STRING_LENGTH.exceededBy("this string"));
}

/**
 * The nearest whole number; a half goes to the even one.
 * @param {number} number
 */
export function whole(number) {
  const rounded = Math.round(checked(number));
  return rounded - number === 0.5 && rounded % 2 ? rounded - 1 : rounded;
}
