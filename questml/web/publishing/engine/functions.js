/** @import { Value } from "./story.js" */
import { caseless, lengthOf, lower, nameKey, SPACES, strip, upper } from "./text.js";
import { asNumber, asText, checked, checkLength, whole } from "./values.js";

const WORD_END = new RegExp(`[${SPACES}.!?,;:"'()[\\]{}]+`);

/**
 * Those that need only their arguments.
 * @type {Record<string, (...values: Value[]) => Value>}
 */
export const FUNCTIONS = {
  lower: (value) => lower(asText(value)),
  upper: (value) => upper(asText(value)),
  contains: (text, part) => caseless(asText(text)).includes(caseless(asText(part))),
  containsWord(text, word) {
    const wanted = caseless(strip(asText(word)));
    return wanted !== "" && caseless(asText(text)).split(WORD_END).includes(wanted);
  },
  verbose(value) {
    const number = whole(asNumber(value));
    const lastTwo = Math.abs(number) % 100;
    return number + (["th", "st", "nd", "rd"][lastTwo > 10 && lastTwo < 14 ? 0 : lastTwo % 10] ?? "th");
  },
  repeatString(value, count) {
    const [text, times] = [asText(value), Math.max(0, whole(asNumber(count)))];
    checkLength(lengthOf(text) * times);
    return text.repeat(times);
  },
  format(value, width) {
    const number = checked(asNumber(value));
    const padded = asText(Math.abs(number)).replace(/\d+/, (digits) => digits.padStart(asNumber(width), "0"));
    return (number < 0 ? "-" : "") + padded;
  },
};

/**
 * Those that first get the keys of the true states, in their order.
 * @type {Record<string, (trueStates: string[], ...values: Value[]) => Value>}
 */
export const STATE_FUNCTIONS = {
  states(trueStates, prefix) {
    // The bar keeps a space at the end of the prefix.
    const start = nameKey(`${asText(prefix)}|`).slice(0, -1);
    const rests = trueStates.filter((name) => name.startsWith(start)).map((name) => strip(name.slice(start.length)));
    return rests.filter(Boolean).join(", ");
  },
};
