// Finding the phrase that a string was made from, and reading a translated answer, as in engine/translating/phrases.py.

import { FUNCTIONS } from "../engine/expressions/functions.js";
import { compare, speltNumber } from "../engine/expressions/values.js";
/** @import { AcceptedWord, Phrase } from "./translation.js" */
import { Fault, NESTING } from "../engine/faults.js";
import { caseless, strip } from "../engine/text.js";

export const COMPUTED_NAME = " computed";
export const PHRASE_STEPS = 1e4;

/** Serves one passage, as it counts its steps. */
export class PhraseFinder {
  /** @type {Map<string, [Phrase, string[]] | undefined>} */
  found = new Map();
  steps = 0;

  /**
   * @param {Map<string, Phrase[]>} phrases
   * @param {string[]} inputs
   */
  constructor(phrases, inputs) {
    this.phrases = phrases;
    this.inputs = inputs;
  }

  step() {
    if (++this.steps > PHRASE_STEPS) throw new Fault("too many steps");
  }

  /**
   * The phrase, and what stands in its holes.
   * @type {(key: string, value: string, depth: number) => [Phrase, string[]] | undefined}
   */
  find(key, value, depth) {
    if (depth > NESTING.most) throw new Fault(NESTING.exceededBy("this string"));
    const both = `${key}\n${value}`;
    if (!this.found.has(both)) this.found.set(both, undefined).set(both, this.match(key, value, depth));
    return this.found.get(both);
  }

  /** @type {(key: string, value: string, depth: number) => [Phrase, string[]] | undefined} */
  match(key, value, depth) {
    const folded = caseless(value);
    for (const phrase of [key, COMPUTED_NAME].flatMap((each) => this.phrases.get(each) ?? [])) {
      const [texts, holes] = phrase;
      if (!holes.length && texts[0] === folded) return [phrase, []];
      if (!holes.length || !value.startsWith(texts[0]) || !value.endsWith(texts[holes.length])) continue;
      const fillings = this.fillings(phrase, value.slice(texts[0].length), 0, depth);
      if (fillings) return [phrase, fillings];
    }
  }

  /** @type {(phrase: Phrase, rest: string, index: number, depth: number) => string[] | undefined} */
  fillings(phrase, rest, index, depth) {
    const [texts, holes] = phrase;
    const [after, isLast] = [texts[index + 1], index + 1 === holes.length];
    let end = rest.indexOf(after, isLast ? rest.length - after.length : 0);
    for (; end >= 0; end = end < rest.length ? rest.indexOf(after, end + 1) : -1) {
      this.step();
      if (!this.mayHold(holes[index], rest.slice(0, end), depth)) continue;
      const others = isLast ? [] : this.fillings(phrase, rest.slice(end + after.length), index + 1, depth);
      if (others) return [rest.slice(0, end), ...others];
    }
  }

  /** @type {(key: string, value: string, depth: number) => boolean} */
  mayHold(key, value, depth) {
    const isFree = !this.phrases.has(key) || this.inputs.includes(key);
    return isFree || speltNumber(value) !== undefined || this.find(key, value, depth + 1) !== undefined;
  }
}

/** @type {(test: string, typed: string, word: string) => boolean} */
const passesTest = (test, typed, word) =>
  test === "=" ? !compare(typed, word) : Boolean(FUNCTIONS[test](typed, word));

/**
 * The answer as the quest's checks get it.
 * @type {(accepted: AcceptedWord[], given: string) => string}
 */
export function understoodAs(accepted, given) {
  const typed = strip(given);
  let answer = typed;
  for (const [word, test, translated, translatedTest] of accepted) {
    if (!passesTest(translatedTest, typed, translated)) continue;
    if (test === "=" && [typed, `${typed} (${word})`].includes(answer)) {
      return passesTest(test, typed, word) ? typed : word;
    }
    if (test !== "=" && !passesTest(test, answer, word)) answer += ` (${word})`;
  }
  return answer;
}

/**
 * The other way, for showing it.
 * @type {(accepted: AcceptedWord[], answer: string) => string}
 */
export function asItWasTyped(accepted, answer) {
  const added = accepted.find(([word]) => answer.endsWith(` (${word})`));
  if (added) return asItWasTyped(accepted, answer.slice(0, -` (${added[0]})`.length));
  return accepted.find(([word, test]) => test === "=" && word === answer)?.[2] ?? answer;
}
