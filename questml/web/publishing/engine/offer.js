// A choice, an input or an option, as a scene offers it.

/** @import { Part } from "./layout.js" */
/** @import { Routine } from "./quest.js" */
/** @import { Frame } from "./run.js" */
import { isBox, plainText } from "./layout.js";

/**
 * @typedef {object} Offer
 * @property {Routine} routine
 * @property {number} line
 * @property {"plain" | "greyed" | "fallback"} kind
 * @property {string | undefined} target an option has none
 * @property {number | undefined} goesOnAt an index of the routine
 * @property {string | undefined} inputKey
 * @property {readonly Frame[]} calls those in progress where it was offered
 * @property {string} label
 * @property {string} hint only a greyed one has any
 * @property {Part[]} content
 * @property {string} classes
 * @property {number[]} area
 * @property {boolean} inline
 */

/** @param {Part[]} children */
const wordsOf = (children) => plainText([{ kind: "text", classes: "", children }]);

/**
 * The language's default label stands in for an empty one.
 * @type {(routine: Routine, parts: Part[]) => Pick<Offer, "label" | "hint" | "content">}
 */
export function labelled(routine, parts) {
  const hints = parts.filter((part) => isBox(part) && part.kind === "hint");
  const content = parts.filter((part) => part !== hints[0]);
  const [label, hint] = [wordsOf(content), wordsOf(hints)];
  const { defaultLabel } = routine.station.chapter.language;
  return label ? { label, hint, content } : { label: defaultLabel, hint, content: [...content, defaultLabel] };
}
