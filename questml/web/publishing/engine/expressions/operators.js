/** @import { Arithmetic } from "./decimals.js" */

import { Fault } from "../faults.js";
import { add, divide, multiply, power } from "./decimals.js";
import { checked, whole } from "./values.js";

/** @param {number} number */
function divisor(number) {
  if (number === 0) throw new Fault("division by zero; check that the right side is not 0 before dividing by it");
  return number;
}

/** @type {Arithmetic} */
const remainder = (left, right) => whole(left) % divisor(whole(right));

/** @type {Arithmetic} */
function signedPower(base, exponent) {
  checked(base);
  if (checked(exponent) === 0) return 1;
  if (exponent < 0) divisor(base);
  if (base === 0) return 0;
  if (base < 0 && !Number.isInteger(exponent)) {
    throw new Fault("a negative number to a fractional power is not a real number");
  }
  return (base < 0 && exponent % 2 ? -1 : 1) * power(Math.abs(base), exponent);
}

/** @type {Record<string, Arithmetic>} */
export const ARITHMETIC = {
  "+": add,
  "-": (left, right) => add(left, -right),
  "*": multiply,
  "/": (left, right) => divide(left, divisor(right)),
  "\\": (left, right) => (whole(left) - remainder(left, right)) / whole(right),
  mod: remainder,
  "^": signedPower,
};

/**
 * The results of `compare` for which each holds.
 * @type {Record<string, number[]>}
 */
export const COMPARISONS = { "=": [0], "<>": [-1, 1], "<": [-1], ">": [1], "<=": [-1, 0], ">=": [0, 1] };
