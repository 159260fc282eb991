import { lower, strip } from "./text.js";

/**
 * The names in a path, with each `.` and `..` followed as far as it can be.
 * @param {string} path
 */
export function namesIn(path) {
  /** @type {string[]} */
  const names = [];
  for (const name of path.split(/[/\\]/)) {
    if (name === ".." && (names.at(-1) ?? "..") !== "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  return names;
}

/** @param {string} path */
const foldedPath = (path) => lower(path).normalize();

/**
 * Files by their paths from the root, found as folders.py finds them on disk.
 * @template File
 */
export class Folder {
  /** @param {[string, File][]} files */
  constructor(files) {
    this.exact = new Map(files);
    this.folded = new Map(files.map(([path, file]) => [foldedPath(path), file]));
  }

  /**
   * @param {string} reference
   * @param {string} beside the path of the file that asks
   * @param {Map<string, string>} known the references that were looked up on disk
   */
  find(reference, beside, known, extensions = [""]) {
    const ends = extensions.map((extension) => strip(reference) + extension);
    const paths = [...ends.map((end) => `${beside}/../${end}`), ...ends].map((path) => namesIn(path).join("/"));
    return [known.get(reference) ?? "", ...paths]
      .map((path) => this.exact.get(path) ?? this.folded.get(foldedPath(path)))
      .find(Boolean);
  }
}
