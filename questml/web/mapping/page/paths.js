// Readers' paths as people write them down. paths.py reads the same, and the tests hold the two together.

/** @import { Reader } from "./story.js" */

const SEPARATORS = [":", "\t", ";", ","];
const MEANINGLESS = /[\s\-\u2010-\u2015\u2212\u200b\ufeff,;:.>→"']/g;
const SKIPPED = /^\s*(#(\s.*)?|"?sep=.*|```.*|[\s,;"]*)$/;
const NAME_WORD = /\b(names?|readers?|members?|players?|person|who|leser(in)?)\b/i;
const PATH_WORD = /\b(paths?|letters|choices|routes?|ways?|sequence|moves|answers|decisions|pfad|weg|buchstaben)\b/i;
const USUAL_LETTERS = /^[A-Ha-h]+$/;
const NAME_PART = /[A-Z][a-z]|[^A-Za-z]/;
const NAME_BEFORE_USUAL_LETTERS = new RegExp(`${NAME_PART.source}|.[I-Zi-z]|[I-Zi-z].`);
const HEADER_WITHIN = 10;

/** @param {string} text @returns {Reader[]} */
export function readPaths(text) {
  const lines = text.split(/\r\n?|\n/).filter((line) => !SKIPPED.test(line));
  return (fromTable(lines) ?? fromLines(lines))
    .map(([name, letters]) => ({
      name: name.trim().replace(/\s+/g, " "),
      letters: letters.replace(MEANINGLESS, "").toUpperCase(),
    }))
    .filter(({ name, letters }) => name || letters)
    .map(({ name, letters }, index) => ({ name: name || `Reader ${index + 1}`, letters }));
}

/** At the last colon, else after the last word that cannot be a group of letters. @param {string} line */
function splitLine(line) {
  const colon = line.lastIndexOf(":");
  if (colon >= 0) return [line.slice(0, colon), line.slice(colon + 1)];
  const words = line.trim().split(/\s+/);
  const bare = words.map((word) => word.replace(MEANINGLESS, ""));
  const namePart = USUAL_LETTERS.test(bare.pop() ?? "") ? NAME_BEFORE_USUAL_LETTERS : NAME_PART;
  const end = bare.map((word) => namePart.test(word)).lastIndexOf(true) + 1;
  return [words.slice(0, end).join(" "), words.slice(end).join("")];
}

/** The rows below a header that names both columns. @param {string[]} lines */
function fromTable(lines) {
  for (const [index, line] of lines.slice(0, HEADER_WITHIN).entries()) {
    for (const separator of SEPARATORS.slice(1)) {
      const columns = columnsOf(rowsOf(line, separator)[0]);
      if (!columns) continue;
      const [name, path] = columns;
      const rest = lines.slice(index + 1);
      const hasStrayQuote = rest.join("").split('"').length % 2 === 0;
      return (hasStrayQuote ? rest : [rest.join("\n")])
        .flatMap((text) => rowsOf(text, separator))
        .filter((cells) => !columnsOf(cells))
        .map((cells) =>
          cells.length === 1 && cells[0].includes(":")
            ? splitLine(cells[0])
            : [cells[name] ?? "", lettersIn(cells.slice(path, name > path ? name : undefined))],
        );
    }
  }
  return null;
}

/** @param {string[]} header */
function columnsOf(header) {
  const path = header.findIndex((cell) => PATH_WORD.test(cell));
  const name = header.findIndex((cell, index) => index !== path && NAME_WORD.test(cell));
  return name >= 0 && path >= 0 ? [name, path] : null;
}

/** CSV. @param {string} text @param {string} separator */
function rowsOf(text, separator) {
  const cell = new RegExp(` *(?:"((?:[^"]|"")*)"?)?([^${separator}\\n]*)(${separator}|\\n|$)`, "g");
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted = "", bare, end] of text.matchAll(cell)) {
    rows[rows.length - 1].push((quoted.replaceAll('""', '"') + bare).trim());
    if (!end) break;
    if (end === "\n") rows.push([]);
  }
  return rows;
}

/** @param {string[]} lines */
function fromLines(lines) {
  const uses = (/** @type {string} */ separator) => lines.filter((line) => line.includes(separator)).length;
  const separators = [...SEPARATORS].sort((a, b) => uses(b) - uses(a));
  return lines.flatMap((line, index) => {
    const separator = separators.find((each) => line.includes(each)) ?? ":";
    const [name, letters] = separator === ":" ? splitLine(line) : nameAndLetters(rowsOf(line, separator)[0]);
    const isHeader = PATH_WORD.test(letters) || (separator !== ":" && name.toLowerCase() === "name");
    return index || !isHeader ? [[name, letters]] : [];
  });
}

/** @param {string[]} cells */
function nameAndLetters(cells) {
  const filled = cells.filter(Boolean);
  if (filled.length > 2 && /^[0-9]+$/.test(filled[0]) && filled[1].length > 1) filled.shift();
  if (filled.length > 2 && filled.every((cell) => /^[A-Za-z]$/.test(cell))) return ["", filled.join("")];
  return filled.length > 1 || cells[0] ? [filled[0], lettersIn(filled.slice(1))] : ["", lettersIn(filled)];
}

/** The first cell, unless the letters have a column each. @param {string[]} cells */
function lettersIn(cells) {
  return cells.every((cell) => cell.length < 2) ? cells.join("") : cells[0];
}
