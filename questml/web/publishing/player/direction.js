// Text that runs the other way than the language around it.

import { make } from "./dom.js";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/;
const NEGATIVE_NUMBER = /^-[\d.,]+$/;

/**
 * `dir="auto"` goes by the first letter, and would turn a Hebrew sentence that starts with a Latin name. Here, among
 * right-to-left text, it turns only if all its letters run the other way, and elsewhere if most do.
 * @type {(text: string, around: string) => string}
 */
export function directionIn(text, around) {
  const letters = text.match(/\p{L}/gu);
  if (!letters) return around;
  const share = letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length / letters.length;
  return share > (around === "rtl" ? 0 : 0.5) ? "rtl" : "ltr";
}

/** Holds a placeholder's value until `withDirections` sees to it. */
export const valueElement = () => make("bdi", { "data-value": "" });

/**
 * Gives each block, label and value its direction.
 * @param {HTMLElement} element
 * @param {string} around the direction outside it
 */
export function withDirections(element, around) {
  const isWhole = element.matches("p, h1, ul, td, th, caption, .label, .poem, .include");
  const direction = isWhole ? directionIn(element.textContent ?? "", around) : around;
  if (direction !== around) element.dir = direction;
  for (const child of /** @type {HTMLElement[]} */ ([...element.children])) {
    if (child.matches("bdi[data-value]")) isolate(child, direction);
    else withDirections(child, direction);
  }
  return element;
}

/**
 * A value is kept apart only if it runs the other way. Any other may have to join the letters or digits beside it.
 * @type {(value: HTMLElement, around: string) => void}
 */
function isolate(value, around) {
  const text = value.textContent ?? "";
  value.dir = NEGATIVE_NUMBER.test(text) ? "ltr" : directionIn(text, around);
  if (value.dir !== around) return;
  const { parentNode } = value;
  value.replaceWith(text);
  parentNode?.normalize();
}
