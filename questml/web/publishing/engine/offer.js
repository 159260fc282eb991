// A choice, an input or an option, as a scene offers it.

/** @import { Part } from "./layout.js" */
/** @import { Routine } from "./quest.js" */
/** @import { Frame } from "./run.js" */
import { plainText } from "./layout.js";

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
 * @property {Part[]} content
 * @property {string} classes
 * @property {number[]} area
 * @property {boolean} inline
 */

/**
 * The language's default label stands in for an empty one.
 * @type {(routine: Routine, content: Part[]) => Pick<Offer, "label" | "content">}
 */
export function labelled(routine, content) {
  const label = plainText([{ kind: "text", classes: "", children: content }]);
  const { defaultLabel } = routine.station.chapter.language;
  return label ? { label, content } : { label: defaultLabel, content: [...content, defaultLabel] };
}
