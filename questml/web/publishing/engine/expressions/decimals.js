// The same steps as expressions/decimals.py: short decimals are scaled to whole numbers, and come out as on paper.

import { positivePower } from "./power.js";

/** @typedef {(left: number, right: number) => number} Arithmetic */

const { abs, max, round } = Math;
const SHORT = 1e15;
const LARGEST_EXACT_SCALE = 1e22;

/** @param {number} one */
function scaleOf(one, other = 0) {
  for (let scale = 1; max(abs(one), abs(other), 0.1) * scale < SHORT; scale *= 10) {
    if (round(one * scale) / scale === one && round(other * scale) / scale === other) return scale;
  }
  return 0;
}

/** @type {Arithmetic} */
export function add(one, other) {
  const scale = scaleOf(one, other);
  return scale ? (round(one * scale) + round(other * scale)) / scale : one + other;
}

/** @type {Arithmetic} */
export function divide(one, other) {
  const scale = scaleOf(one, other);
  return scale ? round(one * scale) / round(other * scale) : one / other;
}

/** @type {Arithmetic} */
export function multiply(one, other) {
  const [first, second] = [scaleOf(one), scaleOf(other)];
  const [digits, scale] = [round(one * first) * round(other * second), first * second];
  return scale && scale <= LARGEST_EXACT_SCALE && abs(digits) < SHORT ? digits / scale : one * other;
}

/** @type {Arithmetic} */
export function power(base, exponent) {
  const scale = scaleOf(base);
  if (Number.isInteger(exponent) && scale > 1) {
    const [digits, unit] = [round(base * scale), scale].map((each) => positivePower(each, abs(exponent)));
    if (max(digits, unit) <= SHORT) return exponent > 0 ? digits / unit : unit / digits;
  }
  return positivePower(base, exponent);
}
