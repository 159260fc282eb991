// The source, one file at a time, with one line picked. It also finds words in all files.

/** @import { Line, SourceFile } from "./messages.js" */
import { byId, element, fill, shortened, soft } from "../../mapping/page/dom.js";
import { baseName, lineLink, scrollTo } from "./controls.js";

const FOUND_AT_A_TIME = 30;
const SIGN = /^(\s*)(\/\/.*|(?:[-<=>+*?%$_@~]+|\.\.\.)(?=\s|$))?(.*)$/s;
const LINE_KEYS = new Map(Object.entries({ ArrowUp: -1, ArrowDown: 1, PageUp: -15, PageDown: 15 }));

export class SourcePane {
  /** @type {Map<string, SourceFile>} */
  files = new Map();
  /** @type {(Line & {id: string})[]} */
  stations = [];
  /** @type {Map<string, (Line & {remark?: string})[]>} The lines of each class. */
  marks = new Map();
  /** @type {Line} */
  picked = { file: "", line: 0 };
  /** @type {string[]} The lines that are drawn. */
  drawn = [];
  list = byId("source");
  chooser = /** @type {HTMLSelectElement} */ (byId("file"));

  /** @param {(line: Line, open: boolean) => void} onPick */
  constructor(onPick) {
    this.chooser.addEventListener("change", () => onPick({ file: this.chooser.value, line: 1 }, false));
    this.list.addEventListener("click", ({ target }) => {
      const row = target instanceof Element && target.closest("[role=option]");
      if (row) onPick({ ...this.picked, line: [...this.list.children].indexOf(row) + 1 }, false);
    });
    this.list.addEventListener("dblclick", () => onPick(this.picked, true));
    this.list.addEventListener("keydown", (event) => {
      const step = LINE_KEYS.get(event.key);
      if (!step && event.key !== "Enter") return;
      event.preventDefault();
      const line = Math.max(1, Math.min(this.picked.line + (step ?? 0), this.drawn.length));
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
    const row = this.list.children[line - 1];
    if (row) scrollTo(this.list, row);
  }

  /** @type {(name: string, lines: (Line & {remark?: string})[]) => void} */
  mark(name, lines) {
    this.marks.set(name, lines);
    this.draw();
  }

  /** Only the rows that differ are made anew, as a file may have thousands. */
  draw() {
    const { list, drawn, picked } = this;
    const lines = this.files.get(picked.file)?.text.split("\n") ?? [];
    const most = Math.min(lines.length, drawn.length);
    let [head, tail] = [0, 0];
    while (head < most && lines[head] === drawn[head]) head++;
    while (head + tail < most && lines.at(-1 - tail) === drawn.at(-1 - tail)) tail++;
    for (const row of [...list.children].slice(head, drawn.length - tail)) row.remove();
    const rows = document.createDocumentFragment();
    for (const line of lines.slice(head, lines.length - tail)) rows.append(sourceRow(line));
    list.insertBefore(rows, list.children[head] ?? null);
    this.drawn = lines;
    for (const row of list.querySelectorAll("[role=option][class]")) {
      for (const name of ["class", "title", "id", "aria-selected"]) row.removeAttribute(name);
    }
    const all = new Map(this.marks).set("station", this.stations).set("picked", [picked]);
    for (const [name, marked] of all) {
      for (const { line, remark } of marked.filter(({ file }) => file === picked.file)) {
        list.children[line - 1]?.classList.add(name);
        if (remark) list.children[line - 1]?.setAttribute("title", remark);
      }
    }
    list.querySelector(".picked")?.setAttribute("id", "picked");
    list.querySelector(".picked")?.setAttribute("aria-selected", "true");
    if (list.querySelector(".picked")) list.setAttribute("aria-activedescendant", "picked");
    else list.removeAttribute("aria-activedescendant");
  }

  /** The station that a line belongs to. @param {Line} at */
  stationAt({ file, line }) {
    return this.stations.findLast((each) => each.file === file && each.line <= line)?.id ?? "";
  }

  /** Stations first. @param {string} query */
  find(query) {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
    const stations = this.stations.filter(({ id }) => fits(id)).map((each) => ({ ...each, text: each.id }));
    const lines = [...this.files.values()].flatMap(({ name, text }) =>
      text.split("\n").flatMap((line, at) => (fits(line) ? [{ file: name, line: at + 1, text: line.trim() }] : [])),
    );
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

/** @param {string} line */
function sourceRow(line) {
  const [, indent, sign = "", rest] = SIGN.exec(line) ?? [];
  const words = element("span", {}, [sign && element(sign.startsWith("//") ? "i" : "b", {}, [sign]), rest || " "]);
  words.style.paddingLeft = `${indent.replaceAll("\t", "    ").length / 2}ch`;
  return element("div", { role: "option", ...(line.trim() ? {} : { "aria-label": "blank" }) }, [words]);
}
