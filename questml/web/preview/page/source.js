// The source, one file at a time, with one line picked. It also finds words in all files.

/** @import { Line, SourceFile } from "./messages.js" */
import { addTo, byId, element, fill, shortened, soft } from "../../mapping/page/dom.js";
import { baseName, lineLink, scrollTo } from "./controls.js";

/** @typedef {{name: string, remark?: string}} Mark */

// preview.css gives an empty block the height of so many.
const LINES_IN_A_BLOCK = 40;
const FOUND_AT_A_TIME = 30;
const SIGN = /^(\s*)(\/\/.*|(?:[-<=>+*?%$_@~]+(?:\s+[-+*])*|\.\.\.)(?=\s|$))?(.*)$/s;
const LINE_KEYS = new Map(
  Object.entries({ ArrowUp: -1, ArrowDown: 1, PageUp: -15, PageDown: 15, Home: -Infinity, End: Infinity }),
);

export class SourcePane {
  /** @type {Map<string, SourceFile>} */
  files = new Map();
  /** @type {(Line & {id: string})[]} */
  stations = [];
  /** @type {Map<string, (Line & {remark?: string})[]>} The lines of each class. */
  marks = new Map();
  /** @type {Line} */
  picked = { file: "", line: 0 };
  text = "";
  /** @type {string[]} */
  lines = [];
  list = byId("source");
  /** @type {Set<Element>} */
  inSight = new Set();
  sight = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) this.inSight[isIntersecting ? "add" : "delete"](target);
      this.draw();
    },
    { root: this.list, rootMargin: "50%" },
  );
  chooser = /** @type {HTMLSelectElement} */ (byId("file"));

  /** @param {(line: Line, open: boolean) => void} onPick */
  constructor(onPick) {
    this.chooser.addEventListener("change", () => onPick({ file: this.chooser.value, line: 1 }, false));
    this.list.addEventListener("click", ({ target, detail }) => {
      const row = target instanceof Element && target.closest("[role=option]");
      if (row) onPick({ ...this.picked, line: Number(row.ariaPosInSet) }, detail > 1);
    });
    this.list.addEventListener("keydown", (event) => {
      const step = LINE_KEYS.get(event.key);
      if (!step && event.key !== "Enter") return;
      event.preventDefault();
      const line = Math.max(1, Math.min(this.picked.line + (step ?? 0), this.lines.length));
      onPick({ ...this.picked, line }, !step);
    });
    this.startSearch();
  }

  /** Gives the first line that has changed, if any. @type {(files: SourceFile[]) => Line | undefined} */
  update(files) {
    /** @type {Line | undefined} */
    let changed;
    for (const file of files) {
      const before = this.files.get(file.name)?.text;
      this.files.set(file.name, file);
      if (before === undefined || before === file.text) continue;
      const [old, lines] = [before.split("\n"), file.text.split("\n")];
      changed ??= { file: file.name, line: lines.findIndex((line, at) => line !== old[at]) + 1 || lines.length };
    }
    const names = [...this.files.keys()];
    if (names.join() !== [...this.chooser.options].map(({ value }) => value).join()) {
      fill(
        this.chooser,
        names.map((name) => element("option", { value: name }, [baseName(name)])),
      );
      this.chooser.value = this.picked.file;
    }
    return changed;
  }

  /** @param {Line} at */
  pick({ file, line }) {
    if (!this.files.has(file)) return;
    this.picked = { file, line };
    this.chooser.value = file;
    this.draw();
    if (byId("picked")) scrollTo(this.list, byId("picked"));
  }

  /** @type {(name: string, lines: (Line & {remark?: string})[]) => void} */
  mark(name, lines) {
    this.marks.set(name, lines);
    this.draw();
  }

  /** A file may have a hundred thousand lines, so only the blocks in sight and that of the picked line have rows. */
  draw() {
    const { list, picked } = this;
    const text = this.files.get(picked.file)?.text ?? "";
    if (text !== this.text) [this.text, this.lines] = [text, text.split("\n")];
    const count = Math.ceil(this.lines.length / LINES_IN_A_BLOCK);
    while (list.children.length > count) list.lastElementChild?.remove();
    while (list.children.length < count) this.sight.observe(list.appendChild(element("div", { role: "none" })));
    const marks = this.marksByLine();
    for (const [number, block] of [...list.children].entries()) {
      const first = number * LINES_IN_A_BLOCK + 1;
      if (!this.inSight.has(block) && !(first <= picked.line && picked.line < first + LINES_IN_A_BLOCK)) {
        block.replaceChildren();
        continue;
      }
      const lines = this.lines.slice(first - 1, first - 1 + LINES_IN_A_BLOCK);
      while (block.children.length > lines.length) block.lastElementChild?.remove();
      for (const [at, line] of lines.entries()) {
        const [old, row] = [block.children[at], sourceRow(line, first + at, this.lines.length, marks.get(first + at))];
        if (!old) block.append(row);
        else if (!old.isEqualNode(row)) old.replaceWith(row);
      }
    }
    if (byId("picked")) list.setAttribute("aria-activedescendant", "picked");
    else list.removeAttribute("aria-activedescendant");
  }

  marksByLine() {
    /** @type {Map<number, Mark[]>} */
    const found = new Map();
    for (const [name, marked] of new Map(this.marks).set("station", this.stations).set("picked", [this.picked])) {
      for (const { file, line, remark } of marked) if (file === this.picked.file) addTo(found, line, { name, remark });
    }
    return found;
  }

  /** The station that a line belongs to. @param {Line} at */
  stationAt({ file, line }) {
    return this.stations.findLast((each) => each.file === file && each.line <= line)?.id ?? "";
  }

  /** Stations first, then the lines that have the words in a row. @param {string} query */
  find(query) {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
    const place = (/** @type {{text: string}} */ { text }) => text.toLowerCase().indexOf(words.join(" "));
    const stations = this.stations.filter(({ id }) => fits(id)).map((each) => ({ ...each, text: each.id }));
    const lines = [...this.files.values()].flatMap(({ name, text }) =>
      text.split("\n").flatMap((line, at) => (fits(line) ? [{ file: name, line: at + 1, text: line.trim() }] : [])),
    );
    lines.sort((a, b) => Number(place(a) < 0) - Number(place(b) < 0));
    for (const each of lines) if (place(each) > 40) each.text = `…${each.text.slice(place(each) - 20)}`;
    const listed = new Set(stations.map(({ file, line }) => `${file}:${line}`));
    return words.length ? [...stations, ...lines.filter(({ file, line }) => !listed.has(`${file}:${line}`))] : [];
  }

  startSearch() {
    const [field, results] = [/** @type {HTMLInputElement} */ (byId("search")), byId("found")];
    /** @param {Line & {text: string}} at */
    const row = (at) =>
      element("li", {}, [lineLink(at, [soft(`${baseName(at.file)}:${at.line} `), at.text.slice(0, 200)])]);
    field.addEventListener("input", () => {
      const found = this.find(field.value);
      const nothing = field.value.trim() && !found.length && element("li", {}, [soft("Nothing found")]);
      fill(results, [...shortened(found, FOUND_AT_A_TIME, row, "li"), nothing]);
    });
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      results.querySelector("button")?.click();
    });
    // Safari gives a clicked button no focus, and the list would close before the click.
    results.addEventListener("mousedown", (event) => event.preventDefault());
    results.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest(".link")) setTimeout(() => byId("play-from").focus());
    });
  }
}

/** @type {(text: string, line: number, total: number, marks?: Mark[]) => HTMLElement} */
function sourceRow(text, line, total, marks = []) {
  const [, indent, sign = "", rest] = SIGN.exec(text) ?? [];
  const words = element("span", {}, [sign && element(sign.startsWith("//") ? "i" : "b", {}, [sign]), rest || " "]);
  words.style.paddingLeft = `${indent.replaceAll("\t", "    ").length / 2}ch`;
  const row = element("div", { role: "option", "aria-posinset": line, "aria-setsize": total }, [words]);
  row.classList.add(...marks.map(({ name }) => name));
  row.title = marks.flatMap(({ remark }) => remark ?? []).join("\n");
  if (!text.trim()) row.ariaLabel = "blank";
  if (row.classList.contains("picked")) Object.assign(row, { id: "picked", ariaSelected: "true" });
  return row;
}
