// Finds stations by their ids, their text and their choices.

import { byId, element, fill, shortened, soft } from "./dom.js";
import { linksOf, quoted, stationShapes, story } from "./story.js";

const FOUND_AT_A_TIME = 30;

/** @type {{id: string, text: string, key: string}[] | undefined} */
let searchIndex;

/** Without case, accents and apostrophes, and with a space for any other punctuation. @param {string} text */
function folded(text) {
  const letters = text
    .replace(/['‘’ʼ`´]/g, "")
    .normalize("NFKD")
    .toUpperCase();
  return letters.replace(/\p{M}/gu, "").replace(/\p{P}/gu, " ");
}

/** @param {string} text */
function wordsOf(text) {
  return folded(text).split(/\s+/).filter(Boolean);
}

function indexed() {
  searchIndex ??= story.stations.map(({ id, passages }, station) => {
    const labels = (linksOf.get(station) ?? []).flatMap((link) => [
      story.links[link].label ?? "",
      ...(story.links[link].passages ?? []).map((passage) => passage[1]),
    ]);
    const text = [...passages.map((passage) => passage[1]), ...labels].join(" ").replace(/\s+/g, " ");
    return { id: wordsOf(id).join(" "), text, key: wordsOf(text).join(" ") };
  });
  return searchIndex;
}

/** The id itself first, then ids and texts that hold the words in a row, then the rest. @param {string[]} words */
function matches(words) {
  const phrase = words.join(" ");
  const ranks = indexed().map(({ id, key }) => {
    const hasAll = words.every((word) => id.includes(word) || key.includes(word));
    return [id === phrase, id.includes(phrase), key.includes(phrase), hasAll].indexOf(true);
  });
  return [...ranks.keys()].filter((station) => ranks[station] >= 0).sort((a, b) => ranks[a] - ranks[b]);
}

/** From just before the first of the words that the text has. @param {string} text @param {string[]} words */
function excerpt(text, words) {
  const [characters, key] = [[...text], folded(text)];
  let left = words.map((word) => key.indexOf(word)).find((index) => index >= 0) ?? 0;
  let at = 0;
  while (left > 0 && at < characters.length) left -= folded(characters[at++]).length;
  const start = Math.max(0, at - 12);
  return `${start ? "…" : ""}${characters.slice(start, start + 80).join("")}`;
}

/** @param {string[]} words */
function showMatches(words) {
  const found = words.length ? matches(words) : [];
  const row = (/** @type {number} */ station) =>
    element("li", {}, [
      element("button", { type: "button", "data-station": station }, [
        element("bdi", {}, [story.stations[station].id]),
        element("span", { class: "soft" }, [" ", quoted(excerpt(indexed()[station].text, words))]),
      ]),
    ]);
  const nothing = words.length > 0 && !found.length && element("li", {}, [soft("Nothing found")]);
  fill(byId("found"), [...shortened(found, FOUND_AT_A_TIME, row, "li"), nothing]);
  const marked = new Set(found);
  for (const [station, { classList }] of stationShapes.entries()) classList.toggle("match", marked.has(station));
}

const searchField = /** @type {HTMLInputElement} */ (byId("search"));

export function focusSearch() {
  searchField.focus();
  searchField.select();
}

export function startSearch() {
  searchField.addEventListener("input", () => showMatches(wordsOf(searchField.value)));
  // Safari gives a clicked button no focus, and the list would close before the click.
  byId("found").addEventListener("mousedown", (event) => event.preventDefault());
  searchField.parentElement?.addEventListener("keydown", (event) => {
    // Safari reports the Enter that confirms Japanese input only by this code.
    if (event.isComposing || event.keyCode === 229) return;
    /** @type {HTMLElement[]} */
    const focusable = [searchField, ...byId("found").querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) focusable[focusable.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
    else if (event.key === "Enter" && event.target === searchField) focusable[1]?.click();
    else return;
    event.preventDefault();
  });
}
