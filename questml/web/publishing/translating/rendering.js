// From the pieces of a translation to parts, as in engine/translating/passages.py. Nothing here changes the run.

/** @import { Part } from "../engine/layout.js" */
/** @import { Run } from "../engine/run.js" */
/** @import { Expression } from "../engine/story.js" */
/** @import { Piece } from "./translation.js" */
/** @import { Translator } from "./translator.js" */
import {
  evaluate,
  holds,
  numberOf,
  partsOf,
  textOf,
  valueBox,
  withValuesBoxed,
} from "../engine/expressions/evaluating.js";
import { FUNCTIONS, STATE_FUNCTIONS } from "../engine/expressions/functions.js";
import { asText, checked, checkLength } from "../engine/expressions/values.js";
import { Fault, SCENE_LENGTH } from "../engine/faults.js";
import { wordsIn } from "../engine/layout.js";
import { collapse, collapsePoem, lengthOf, nameKey, strip } from "../engine/text.js";
import { PhraseFinder } from "./phrases.js";

/** @typedef {Map<string, Part[]>} Outcomes what the source has shown in each slot */

const PASSING_TEXT = ["lower", "upper", "capital", "repeatString"];
/** @type {WeakMap<Run, number>} */
const translatedLengths = new WeakMap();

/** @param {Part[]} parts */
const plainWords = (parts) => parts.map(wordsIn).join("");

export class Renderer {
  depth = 0;

  /**
   * @param {Run} run
   * @param {Translator} translator
   */
  constructor(run, translator) {
    this.counted = run;
    /** @type {Run} */
    this.run = Object.create(run);
    this.translator = translator;
    this.finder = new PhraseFinder(translator.phrases, translator.data.inputs);
  }

  /** @type {(pieces: Piece[], outcomes: Outcomes) => Part[]} */
  parts(pieces, outcomes) {
    return pieces.flatMap((piece) => this.piece(piece, outcomes)).filter(Boolean);
  }

  /** @type {(piece: Piece, outcomes: Outcomes) => Part[]} */
  piece(piece, outcomes) {
    const { run } = this;
    if (typeof piece === "string") return this.piece(["say", piece, false], outcomes);
    switch (piece[0]) {
      case "say": {
        const pieces = this.pieces(partsOf(piece[1]));
        this.count(pieces.join(""));
        const tidy = this.depth ? String : piece[2] ? collapsePoem : collapse;
        return [withValuesBoxed(piece[1], pieces.map(tidy))];
      }
      case "box": {
        const [, kind, classes, attributes, content] = piece;
        return [
          { kind, classes: this.count(textOf(run, classes)), attributes, children: this.parts(content, outcomes) },
        ];
      }
      case "if":
        return this.parts(holds(run, piece[1]) ? piece[2] : piece[3], outcomes);
      case "plural": {
        const category = this.translator.plurals?.select(Math.abs(checked(numberOf(run, piece[1]))));
        return this.parts(piece[2][category ?? "other"] ?? piece[2].other, outcomes);
      }
      case "picked":
        return this.parts(piece[1].find(([slot]) => outcomes.has(slot))?.[1] ?? [], outcomes);
      case "outcome": {
        const outcome = plainWords(outcomes.get(piece[1]) ?? []);
        if (piece[3] && textOf(run, piece[3]) === outcome) return [valueBox(this.count(this.shown(piece[3])))];
        return [valueBox(this.count(piece[2] ? this.string(piece[2], outcome) : outcome))];
      }
      case "kept":
        return outcomes.get(piece[1]) ?? [];
    }
  }

  /** @param {string} text */
  count(text) {
    const length = (translatedLengths.get(this.counted) ?? 0) + lengthOf(text);
    translatedLengths.set(this.counted, length);
    if (length > SCENE_LENGTH.most) throw new Fault(SCENE_LENGTH.exceededBy("this scene"));
    return text;
  }

  /** @param {Expression[]} parts those of one text */
  pieces(parts) {
    let length = 0;
    return parts.map((part) => {
      const text = this.shown(part);
      length += lengthOf(text);
      if (parts.length > 1) checkLength(length);
      return text;
    });
  }

  /**
   * What it prints, with each string in it translated.
   * @type {(node: Expression) => string}
   */
  shown(node) {
    const { run } = this;
    if (!Array.isArray(node)) return asText(node);
    const [kind, first, ...others] = node;
    if (kind === "template" || kind === "&") return this.pieces([first, ...others]).join("");
    if (kind === "form") return this.shown(evaluate(run, first) === undefined ? others[0] : first);
    if (kind === "if") return this.shown(others[holds(run, first) ? 0 : 1] ?? "");
    if (["states", "list", "verbose"].includes(kind)) return this.inLanguage(kind, first, others);
    if (PASSING_TEXT.includes(kind)) {
      return asText(FUNCTIONS[kind](this.shown(first), ...others.map((each) => evaluate(run, each))));
    }
    const value = evaluate(run, node);
    if (typeof value !== "string" || !["get", "builtIn"].includes(kind)) return asText(value);
    return this.string(typeof first === "string" ? first : nameKey(textOf(run, first)), value);
  }

  /** @type {(kind: string, first: Expression, others: Expression[]) => string} */
  inLanguage(kind, first, others) {
    const { run, translator } = this;
    const value = evaluate(run, first);
    const trueStates = [...run.memory].filter(([, each]) => each === true).map(([name]) => name);
    if (kind === "states") {
      const start = nameKey(`${asText(value)}|`).slice(0, -1);
      const rests = trueStates.map((key) => [key, key.startsWith(start) ? strip(key.slice(start.length)) : ""]);
      return rests.flatMap(([key, rest]) => (rest ? (translator.names.get(`label ${key}`) ?? rest) : [])).join(", ");
    }
    const labels = new Map(run.quest.story.labels);
    for (const key of trueStates) labels.set(key, translator.names.get(`label ${key}`) ?? labels.get(key) ?? "");
    const states = { trueStates, labels, language: translator.data.language };
    return asText(STATE_FUNCTIONS[kind](states, value, ...others.map((each) => this.shown(each))));
  }

  /** @type {(key: string, value: string) => string} */
  string(key, value) {
    const { run, translator } = this;
    this.finder.step();
    const found = this.finder.find(key, value, this.depth);
    if (!found) return translator.data.inputs.includes(key) ? translator.inOwnWords(value) : value;
    const [[, holes, pieces], fillings] = found;
    const { memory } = run;
    // Its translation sees the values that the string was made from.
    if (holes.some(Boolean)) run.memory = new Map(memory);
    for (const [slot, hole] of holes.entries()) if (hole) run.memory.set(hole, fillings[slot]);
    this.depth++;
    const parts = this.parts(pieces, new Map(fillings.map((each, slot) => [`${slot}`, [each]])));
    this.depth--;
    run.memory = memory;
    return plainWords(parts);
  }
}
