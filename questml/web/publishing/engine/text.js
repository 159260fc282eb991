// Text as Python treats it, where JavaScript would differ: white space, length, order and letter case.

export const SPACES = "\\t-\\r\\x1c- \\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";
const SPACE = new RegExp(`[${SPACES}]`);
const SPACE_RUNS = new RegExp(`[${SPACES}]+`, "g");

// A browser may know newer letters than Python did. It must leave those as they are.
let newCapitals = /$^/u;
let newSmallLetters = /$^/u;

/** @param {string} cased */
export function limitCaseTo(cased) {
  newCapitals = new RegExp(`((?![${cased}])\\p{Changes_When_Lowercased})`, "u");
  newSmallLetters = new RegExp(`((?![${cased}])\\p{Changes_When_Uppercased})`, "u");
}

/** @type {(text: string, spared: RegExp, change: (piece: string) => string) => string} */
const changeAround = (text, spared, change) =>
  text
    .split(spared)
    .map((piece, at) => (at % 2 ? piece : change(piece)))
    .join("");

/** @param {string} text */
export const lower = (text) => changeAround(text, newCapitals, (piece) => piece.toLowerCase());

/** @param {string} text */
export const upper = (text) => changeAround(text, newSmallLetters, (piece) => piece.toUpperCase());

/** @param {string} text */
export function strip(text) {
  let [start, end] = [0, text.length];
  while (start < end && SPACE.test(text[start])) start++;
  while (start < end && SPACE.test(text[end - 1])) end--;
  return text.slice(start, end);
}

/** @param {string} name */
export const nameKey = (name) => strip(lower(name)).replace(SPACE_RUNS, " ").normalize();

/** @param {string} text */
export const caseless = (text) =>
  lower(upper(lower(text)))
    .replaceAll("ς", "σ")
    .normalize();

/**
 * In code points.
 * @param {string} text
 */
export const lengthOf = (text) => text.replace(/[\ud800-\udbff][\udc00-\udfff]/g, "_").length;

/**
 * -1, 0 or 1, by code point.
 * @type {(one: string, other: string) => number}
 */
export function compareTexts(one, other) {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return Math.sign((one.codePointAt(at) ?? -1) - (other.codePointAt(at) ?? -1));
}

/** @param {string} text */
export const collapse = (text) => text.replace(/[ \t\r\n]+/g, " ");

/** @param {string} text */
export const collapsePoem = (text) => text.replace(/[ \t\r]+/g, " ").replace(/ ?\n ?/g, "\n");
