/** @import { Expression, Value } from "../story.js" */
/** @import { Part } from "../layout.js" */
/** @import { Run } from "../run.js" */
import { Fault, STRING_LENGTH } from "../faults.js";
import { lengthOf, nameKey } from "../text.js";
import { FUNCTIONS, STATE_FUNCTIONS } from "./functions.js";
import { ARITHMETIC, COMPARISONS } from "./operators.js";
import { asNumber, asText, checked, checkLength, compare, isTrue, whole } from "./values.js";

/** @typedef {(text: string) => string} Tidy */

/** @type {(run: Run, node: Expression) => Value} */
export function evaluate(run, node) {
  if (!Array.isArray(node)) return node;
  const [kind, ...operands] = node;
  const [first, second] = operands;
  if (kind in NODES) return NODES[kind](run, ...operands);
  if (kind in ARITHMETIC) return checked(ARITHMETIC[kind](numberOf(run, first), numberOf(run, second)));
  if (kind in COMPARISONS) return COMPARISONS[kind].includes(compare(evaluate(run, first), evaluate(run, second)));
  const values = operands.map((each) => evaluate(run, each));
  if (kind in FUNCTIONS) return FUNCTIONS[kind](...values);
  if (!(kind in STATE_FUNCTIONS)) throw new TypeError(`unknown kind of expression: ${kind}`);
  const trueStates = [...run.memory].filter(([, value]) => value === true).map(([name]) => name);
  const labels = new Map(run.quest.story.labels);
  return STATE_FUNCTIONS[kind]({ trueStates, labels, language: run.chapter.language }, ...values);
}

/** @type {(run: Run, node: Expression) => number} */
export const numberOf = (run, node) => asNumber(evaluate(run, node));

/**
 * A missing check is true.
 * @type {(run: Run, node?: Expression | null) => boolean}
 */
export const holds = (run, node) => isTrue(evaluate(run, node ?? true));

/**
 * `tidy` is applied to each piece of a template, and to where they meet.
 * @type {(run: Run, node?: Expression | null, tidy?: Tidy) => string}
 */
export const textOf = (run, node, tidy = String) => tidy(piecesOf(run, node, tidy).join(""));

/** @type {(node?: Expression | null) => Expression[]} */
export const partsOf = (node) => (Array.isArray(node) && node[0] === "template" ? node.slice(1) : [node ?? ""]);

/**
 * What each part of a template prints.
 * @type {(run: Run, node: Expression | null | undefined, tidy: Tidy) => string[]}
 */
export function piecesOf(run, node, tidy) {
  let computedLength = 0;
  return partsOf(node).map((part) => {
    const piece = tidy(asText(evaluate(run, part)));
    // What the author wrote does not count toward the limit.
    if (Array.isArray(part)) computedLength += lengthOf(piece);
    checkLength(computedLength);
    return piece;
  });
}

/**
 * Those pieces as one part of a scene. A placeholder's value is in a box, as it may run in another direction.
 * @type {(node: Expression, pieces: string[]) => Part}
 */
export function withValuesBoxed(node, pieces) {
  if (!Array.isArray(node) || !pieces.some(Boolean)) return pieces.join("");
  const children = partsOf(node).map((part, at) => (Array.isArray(part) ? valueBox(pieces[at]) : pieces[at]));
  return { kind: "text", classes: "", children };
}

/** @type {(text: string) => Part} */
export const valueBox = (text) => text && { kind: "value", classes: "", children: [text] };

/** @type {Record<string, (run: Run, ...operands: Expression[]) => Value>} */
const NODES = {
  template: (run, ...parts) => textOf(run, ["template", ...parts]),
  get: (run, name) => run.memory.get(typeof name === "string" ? name : nameKey(textOf(run, name))),
  form: (run, named, meaning) => evaluate(run, named) ?? evaluate(run, meaning),
  builtIn: (run, name) => run.builtIn(String(name)),
  visits: (run, station) => run.visits(textOf(run, station)),
  negate: (run, operand) => checked(-numberOf(run, operand)),
  plus: (run, operand) => checked(numberOf(run, operand)),
  not: (run, operand) => !holds(run, operand),
  and: (run, left, right) => holds(run, left) && holds(run, right),
  or: (run, left, right) => holds(run, left) || holds(run, right),
  xor: (run, left, right) => holds(run, left) !== holds(run, right),
  if: (run, check, then, otherwise = "") => evaluate(run, holds(run, check) ? then : otherwise),
  "&"(run, left, right) {
    const text = asText(evaluate(run, left)) + asText(evaluate(run, right));
    if (text.length > STRING_LENGTH.most) checkLength(lengthOf(text));
    return text;
  },
  random(run, ...ends) {
    const bounds = ends.map((end) => whole(numberOf(run, end)));
    return run.roll(Math.min(...bounds), Math.max(...bounds));
  },
  onLine(run, line, call) {
    try {
      return evaluate(run, call);
    } catch (error) {
      if (error instanceof Fault) error.line = Number(line);
      throw error;
    }
  },
};
