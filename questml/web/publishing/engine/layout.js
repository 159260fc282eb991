// From a tree of parts to lines, as in engine/layout.py. Here a span remembers its boxes, and media stay in their line.

/** @import { Offer } from "./offer.js" */
/** @import { Quest } from "./quest.js" */
import { needsSpace } from "./spacing.js";
import { collapse, stripKeepingIndent } from "./text.js";

/**
 * @typedef {{kind: string, classes: string, children: Part[], attributes?: Record<string, string>, offer?: Offer}} Box
 * @typedef {Record<"kind" | "source" | "text" | "classes" | "chapter", string> & {loop: boolean, merge: boolean}} Medium
 * @typedef {string | Box | Medium} Part
 * @typedef {{item: Part, boxes: Box[]}} Span words, a medium or a table, and the boxes around it from the outermost
 * @typedef {{text: string | undefined, spans: Span[]}} Line one without text is no line of the plain text
 */

export const NO_SOURCE = "none";

/** @type {(part: Part) => part is Box} */
export const isBox = (part) => typeof part !== "string" && "children" in part;

/** @type {(parts: Part[]) => Medium[]} */
export const mediaIn = (parts) =>
  parts.flatMap((part) => (typeof part === "string" ? [] : isBox(part) ? mediaIn(part.children) : [part]));

/**
 * A scene's own parts, after the default image and music unless it has its own.
 * @param {{parts: Part[], carried: Medium[], quest: Quest}} scene
 */
export function shownParts({ parts, carried, quest: { translator } }) {
  const own = mediaIn(parts).map((medium) => medium.kind);
  const others = carried.filter((medium) => !own.includes(medium.kind));
  return [...(translator?.described(others) ?? others), ...parts];
}

/** @param {Part[]} parts */
export function layOut(parts) {
  const page = new Page();
  page.addSteps(parts, []);
  page.endLine();
  return page.lines;
}

/**
 * The lines of a label or a cell.
 * @param {Part[]} children
 */
export const layOutContent = (children) => layOut([{ kind: "text", classes: "", children }]);

/** @param {Part[]} parts */
export const plainText = (parts) =>
  stripKeepingIndent(
    layOut(parts)
      .flatMap((line) => line.text ?? [])
      .join("\n"),
  );

/** @param {Box} cell */
const oneLine = (cell) =>
  layOutContent(cell.children)
    .flatMap((line) => line.text || [])
    .join(" ");

/** @param {Box} table */
function tableText(table) {
  const rows = table.children.filter(isBox).map((row) => {
    if (row.kind === "caption") return oneLine(row);
    return collapse(row.children.filter(isBox).map(oneLine).join(" | ")).replace(/^ | $/g, "");
  });
  return rows.filter(Boolean).join("\n");
}

/** @type {(part: Part) => string} */
export const wordsIn = (part) =>
  typeof part === "string" ? part : isBox(part) ? part.children.map(wordsIn).join("") : "";

class Page {
  /** @type {Line[]} */
  lines = [];
  /** @type {Span[]} */
  spans = [];
  text = "";
  endsInSpace = false;
  /** A break that comes next serves for it. */
  owesLineEnd = false;
  owesParagraph = false;
  afterTable = false;
  /** The last space is that between two steps, which glue takes out again. */
  endsInGap = false;
  isGlued = false;
  /** How many lines glue cannot reach, as a table or a medium stands after them. */
  closedLines = 0;
  hasMedium = false;

  /** @type {(parts: Part[], boxes: Box[]) => void} */
  addSteps(parts, boxes) {
    for (const part of parts) {
      if (this.text && !this.isGlued && !this.endsInSpace) {
        this.addWords(" ", boxes);
        this.endsInGap = true;
      }
      if (this.endsInGap && wordsIn(part) && !needsSpace(this.text.slice(0, -1), wordsIn(part))) {
        this.dropSpace();
        this.endsInGap = false;
      }
      this.add(part, boxes);
    }
  }

  /** @type {(part: Part, boxes: Box[]) => void} */
  add(part, boxes) {
    if (typeof part === "string") {
      for (const [at, words] of part.split("\n").entries()) {
        if (at) this.endLine();
        this.addWords(words, boxes);
      }
    } else if (isBox(part)) {
      this.addBox(part, boxes);
    } else if (part.source !== NO_SOURCE) {
      if (this.text) this.hasMedium = true;
      else this.closedLines = this.lines.length;
      if (part.kind !== "music") this.spans.push({ item: part, boxes });
    }
  }

  /** @type {(box: Box, around: Box[]) => void} */
  addBox(box, around) {
    const { kind, children } = box;
    if (kind === "glue") {
      this.glue();
    } else if (kind === "paragraph") {
      this.owesParagraph = true;
    } else if (kind.endsWith("break")) {
      if (this.isGlued) return;
      this.endLine();
      if (kind === "strong break") this.endLine();
    } else if (kind === "table") {
      this.addTable(box, around);
    } else if (kind !== "tag") {
      const boxes = [...around, box];
      const onOwnLines = kind === "poem" || kind === "include";
      this.owesLineEnd ||= onOwnLines;
      // A class can draw something with no words in it.
      if (box.classes && !children.length) this.spans.push({ item: "", boxes });
      if (kind === "include") this.addSteps(children, boxes);
      else for (const child of children) this.add(child, boxes);
      this.owesLineEnd ||= onOwnLines;
    }
  }

  glue() {
    if (this.endsInGap) this.dropSpace();
    while (!this.text && this.lines.length > this.closedLines) {
      const [{ text = "", spans }] = this.lines.splice(-1);
      [this.text, this.spans] = [text, [...spans, ...this.spans]];
      this.endsInSpace = false;
    }
    [this.isGlued, this.endsInGap] = [true, false];
  }

  dropSpace() {
    const last = this.spans.findLast(({ item }) => item && typeof item === "string");
    if (!last || !this.endsInSpace) return;
    last.item = `${last.item}`.slice(0, -1);
    if (!last.item) this.spans.splice(this.spans.indexOf(last), 1);
    [this.text, this.endsInSpace] = [this.text.slice(0, -1), false];
  }

  /** @type {(words: string, boxes: Box[]) => void} */
  addWords(words, boxes) {
    let item = collapse(words);
    this.endsInGap &&= !item;
    if (/[^ ]/.test(item)) {
      if ((this.owesLineEnd || this.owesParagraph) && !this.isGlued) this.startLine();
      this.owesLineEnd = this.owesParagraph = this.isGlued = false;
    }
    if (!this.text || this.endsInSpace) item = item.replace(/^ /, "");
    if (!item) return;
    this.spans.push({ item, boxes });
    this.text += item;
    this.endsInSpace = item.endsWith(" ");
    this.afterTable = false;
  }

  /** @type {(table: Box, boxes: Box[]) => void} */
  addTable(table, boxes) {
    this.startLine();
    const text = tableText(table) || undefined;
    this.lines.push({ text, spans: [...this.spans.splice(0), { item: table, boxes }] });
    this.afterTable ||= Boolean(text);
    if (text) this.closedLines = this.lines.length;
    this.hasMedium ||= mediaIn([table]).some(({ source }) => source !== NO_SOURCE);
  }

  startLine() {
    if (this.text) this.endLine();
    const above = this.lines.findLast(({ text }) => text !== undefined);
    if (this.owesParagraph && above?.text) this.lines.push({ text: "", spans: [] });
    this.owesLineEnd = this.owesParagraph = this.isGlued = false;
  }

  endLine() {
    this.dropSpace();
    const spans = this.spans.splice(0);
    const text = this.afterTable ? undefined : this.text;
    if (text !== undefined || spans.length) this.lines.push({ text, spans });
    if (this.hasMedium) this.closedLines = this.lines.length;
    this.text = "";
    this.owesLineEnd = this.afterTable = this.endsInGap = this.hasMedium = false;
  }
}
