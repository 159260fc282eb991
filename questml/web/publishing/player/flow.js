// From lines back to nested elements, so that lines end just where they do in the terminal.

/** @import { Box, Line, Medium } from "../engine/layout.js" */
import { make } from "./dom.js";

/**
 * @typedef {object} Makers
 * @property {(box: Box) => HTMLElement | undefined} around the empty element for a box, if it needs one
 * @property {(item: Box | Medium, boxes: Box[]) => HTMLElement} item that for a table or a medium
 */

/** @type {(node: Node | string | undefined) => boolean} */
const isBlock = (node) =>
  node instanceof HTMLElement && (node.matches("div, .block") || /^(block|flex|grid)$/.test(node.style.display));

/**
 * @param {HTMLElement} root
 * @param {Line[]} lines
 * @param {Makers} makers
 * @param {boolean} inParagraphs whether an empty line starts a new one
 */
export function fill(root, lines, makers, inParagraphs = false) {
  /** @type {{box: Box, element?: HTMLElement}[]} */
  const open = [];
  /** @type {HTMLElement | undefined} */
  let paragraph;
  let [lineEnds, afterBlock, started] = [0, false, false];
  for (const { spans } of lines) {
    for (const { item, boxes } of spans) {
      const differs = open.findIndex(({ box }, at) => box !== boxes[at]);
      if (differs >= 0 && open.splice(differs).some(({ element }) => isBlock(element))) afterBlock = true;
      if (item === " " && afterBlock) continue;
      let parent = open.flatMap(({ element }) => element ?? []).at(-1);
      const opened = boxes.slice(open.length).map((box) => ({ box, element: makers.around(box) }));
      const node = typeof item === "string" ? item : makers.item(item, boxes);
      const elements = opened.flatMap(({ element }) => element ?? []);
      // A block ends its own line.
      let breaks = started ? lineEnds - Number(afterBlock) : 0;
      if (!parent && inParagraphs) {
        const standsAlone = isBlock(elements[0] ?? node);
        if (lineEnds > 1 || afterBlock || standsAlone) [paragraph, breaks] = [undefined, started ? lineEnds - 2 : 0];
        if (!standsAlone) paragraph ??= root.appendChild(make("p"));
        parent = paragraph;
      }
      parent ??= root;
      for (; breaks > 0; breaks--) parent.append(make("br"));
      for (const element of elements) parent = parent.appendChild(element);
      parent.append(node);
      open.push(...opened);
      [lineEnds, afterBlock, started] = [0, isBlock(node), true];
    }
    lineEnds++;
  }
  return root;
}
