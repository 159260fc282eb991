// Which readers are switched off. They are known by who they are, as their places in the list change with each edit.

/** @import { Reader } from "./story.js" */
import { addTo } from "./dom.js";

/** A reader's name, with their letters if it is shared or only a number, and a count if that is shared too.
 * @param {Reader[]} readers */
export function keysOf(readers) {
  /** @type {Map<string, Reader[]>[]} */
  const [namesakes, seen] = [new Map(), new Map()];
  for (const reader of readers) addTo(namesakes, reader.name, reader);
  return readers.map((reader) => {
    const name = reader.name.replace(/^Reader \d+$/, "");
    if (namesakes.get(name)?.length === 1) return name;
    const key = `${name}: ${reader.letters}`;
    addTo(seen, key, reader);
    const count = seen.get(key)?.length;
    return count === 1 ? key : `${key} (${count})`;
  });
}

/** The keys that an address switches off: each `hide`, and the places from 1 in `off`, as in `off=2-5`.
 * @param {URLSearchParams} fields @param {string[]} keys */
export function switchedOff(fields, keys) {
  const byPlace = (fields.get("off")?.split("-") ?? []).flatMap((place) => keys[Number(place) - 1] ?? []);
  return new Set([...fields.getAll("hide"), ...byPlace]);
}
