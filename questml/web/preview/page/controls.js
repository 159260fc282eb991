/** @import { Child } from "../../mapping/page/dom.js" */
import { element } from "../../mapping/page/dom.js";

/** @type {(children: Child[], action: () => void, attributes?: Record<string, string | number>) => HTMLElement} */
export function actionButton(children, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, children);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} file */
export const baseName = (file) => file.replace(/.*[/\\]/, "");

/** A button to a line of the source; main.js listens for all of them.
 * @type {(at: {file?: string | null, line?: number | null}, children?: Child[]) => Child} */
export function lineLink({ file, line }, children) {
  const attributes = { type: "button", class: "link", "data-file": file ?? "", "data-line": line ?? 0 };
  return file ? element("button", attributes, children ?? [`${baseName(file)}:${line}`]) : undefined;
}

/** Fills an element anew, and leaves the keyboard on the button that stands where its own stood.
 * @type {(parent: HTMLElement, children: Child[]) => void} */
export function refill(parent, children) {
  const buttons = () => [...parent.querySelectorAll("button")];
  const focused = document.hasFocus() ? buttons().indexOf(/** @type {never} */ (document.activeElement)) : -1;
  parent.replaceChildren(...children.flatMap((child) => child || []));
  if (focused >= 0) (buttons()[focused] ?? buttons().at(-1))?.focus({ preventScroll: true });
}

/** Unlike `scrollIntoView`, it leaves the frames around the page alone. @type {(pane: HTMLElement, row: Element) => void} */
export function scrollTo(pane, row) {
  const [outer, inner] = [pane.getBoundingClientRect(), row.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 4;
}
