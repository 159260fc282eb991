/** @import { Language, Value } from "../story.js" */
import { caseless, lengthOf, lower, nameKey, SPACES, strip, upper } from "../text.js";
import { asNumber, asText, checked, checkLength, whole } from "./values.js";

const WORD_END = new RegExp(`[${SPACES}.!?,;:()[\\]{}]+`);

/**
 * By the digits that it prints with, as 2.675 is a little less in binary.
 * @type {(value: Value, places: Value) => number}
 */
function rounded(value, places) {
  const number = checked(asNumber(value));
  const [before, fraction = ""] = asText(Math.abs(number)).split(".");
  const kept = Math.min(whole(asNumber(places)), fraction.length);
  const [digits, end] = [`0${before}${fraction}0`, 1 + before.length + kept];
  const size = end > 0 ? Number(`${BigInt(digits.slice(0, end)) + BigInt(digits[end] >= "5")}e${-kept}`) : 0;
  return checked(number < 0 ? 0 - size : size);
}

/**
 * Those that need only their arguments.
 * @type {Record<string, (...values: Value[]) => Value>}
 */
export const FUNCTIONS = {
  lower: (value) => lower(asText(value)),
  upper: (value) => upper(asText(value)),
  contains: (text, part) => caseless(asText(text)).includes(caseless(asText(part))),
  containsExactly: (text, part) => asText(text).includes(asText(part)),
  containsWord(text, word) {
    const [words, wanted] = [asText(text), strip(asText(word))].map((each) => caseless(each).replaceAll('"', "'"));
    return /[^']/.test(wanted) && words.split(WORD_END).some((each) => `'${each}'`.includes(`'${wanted}'`));
  },
  repeatString(value, count) {
    const [text, times] = [asText(value), Math.max(0, whole(asNumber(count)))];
    checkLength(lengthOf(text) * times);
    return text.repeat(times);
  },
  round: rounded,
  min: (...values) => checked(Math.min(...values.map(asNumber))),
  max: (...values) => checked(Math.max(...values.map(asNumber))),
  capital: (value) => asText(value).replace(/[\p{L}\p{N}]/u, upper),
  format(value, width, places) {
    const number = places === undefined ? checked(asNumber(value)) : rounded(value, places);
    const [digits, fraction = ""] = asText(Math.abs(number)).split(".");
    const parts = [digits.padStart(asNumber(width), "0"), fraction.padEnd(asNumber(places), "0")];
    return (number < 0 ? "-" : "") + parts.filter(Boolean).join(".");
  },
};

/**
 * The keys of the true states in their order, the declared labels by key, and the language.
 * @typedef {{ trueStates: string[], labels: Map<string, string>, language: Language }} States
 */

/** @type {(states: States, word: Value) => string[]} */
function labelsAfter({ trueStates, labels }, word) {
  const key = nameKey(asText(word));
  const start = key && `${key} `;
  return trueStates
    .filter((name) => name.startsWith(start))
    .map((name) => labels.get(name) || name.slice(start.length));
}

/** @type {(pattern: string, ...texts: string[]) => string} */
const formatted = (pattern, ...texts) => pattern.replace(/\{(\d)\}/g, (_, at) => texts[at]);

/**
 * Those that first get the states and the language.
 * @type {Record<string, (states: States, ...values: Value[]) => Value>}
 */
export const STATE_FUNCTIONS = {
  states({ trueStates }, prefix) {
    // The bar keeps a space at the end of the prefix.
    const start = nameKey(`${asText(prefix)}|`).slice(0, -1);
    const rests = trueStates.filter((name) => name.startsWith(start)).map((name) => strip(name.slice(start.length)));
    return rests.filter(Boolean).join(", ");
  },
  count: (states, word) => labelsAfter(states, word).length,
  list(states, word, ...otherwise) {
    const labels = labelsAfter(states, word);
    const last = labels.pop() ?? otherwise.map(asText).join("");
    const { two, start, middle, end } = states.language.list;
    /** @param {number} at */
    const pattern = (at) => (labels.length < 2 ? two : at === labels.length - 1 ? end : at ? middle : start);
    return labels.reduceRight((rest, label, at) => formatted(pattern(at), label, rest), last);
  },
  verbose({ language }, value) {
    const number = whole(asNumber(value));
    const [patterns, table, period] = language.ordinals;
    const [size, repeatsFrom] = [Math.abs(number), table.length - period];
    const at = size < repeatsFrom ? size : repeatsFrom + ((size - repeatsFrom) % period);
    return formatted(patterns[Number(table[at])], `${number}`);
  },
};
