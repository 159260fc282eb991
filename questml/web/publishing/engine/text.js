// Text as Python treats it, where JavaScript would differ: white space, length, order and letter case.

export const SPACES = "\\t-\\r\\x1c- \\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";
const SPACE = new RegExp(`[${SPACES}]`);
const SPACE_RUNS = new RegExp(`[${SPACES}]+`, "g");

// These three are explained in expressions/values.py.
export const DIRECTION_MARKS = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
const INVISIBLE =
  // biome-ignore lint/suspicious/noMisleadingCharacterClass: each of them is to go, whatever it follows
  /[\xad\u034f\u061c\u115f\u1160\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0]/g;
const IDLE_JOINER =
  /(?<![\u0600-\u0dff\u2600-\u27bf\u{1f000}-\u{1faff}])[\u200c\u200d]|[\u200c\u200d]+(?![\u0600-\u0dff\u2600-\u27bf\u{1f000}-\u{1faff}])/gu;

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

/** @param {string} text */
export function stripKeepingIndent(text) {
  const bare = strip(text);
  let start = text.indexOf(bare);
  const end = start + bare.length;
  while (text[start - 1] === "\u3000") start--;
  return text.slice(start, end);
}

/** @param {string} name */
export const nameKey = (name) =>
  strip(lower(name.replace(INVISIBLE, "").replace(IDLE_JOINER, "")))
    .replace(SPACE_RUNS, " ")
    .normalize();

/** @param {string} text */
const asTyped = (text) =>
  text
    .replace(DIRECTION_MARKS, "")
    .replace(/[‘’‚‛ʼ\u05f3]/g, "'")
    .replace(/[“”„‟\u05f4]/g, '"');

/** @param {string} text */
export const caseless = (text) =>
  lower(upper(lower(asTyped(text))))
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
