// Finds stations by their ids, their text and their choices.

import { byId, element, fill, soft } from "./dom.js";
import { buttonTo, linksOf, stationShapes, story } from "./story.js";

const MOST_FOUND = 30;

/** @type {{id: string, text: string, key: string}[] | undefined} */
let searchIndex;

/** Without case and accents. @param {string} text */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ").trim();
}

function indexed() {
  searchIndex ??= story.stations.map(({ id, passages }, station) => {
    const labels = (linksOf.get(station) ?? []).map((link) => story.links[link].label ?? "");
    const text = [...passages.map((passage) => passage[1]), ...labels].join(" ").replace(/\s+/g, " ");
    return { id: folded(id), text, key: folded(text) };
  });
  return searchIndex;
}

/** The id itself first, then ids that hold the words, then texts. @param {string} query */
function matches(query) {
  const ranks = indexed().map(({ id, key }) => [id === query, id.includes(query), key.includes(query)].indexOf(true));
  return [...ranks.keys()].filter((station) => ranks[station] >= 0).sort((a, b) => ranks[a] - ranks[b]);
}

/** @param {string} query */
function showMatches(query) {
  const found = query ? matches(query) : [];
  const rows = found.slice(0, MOST_FOUND).map((station) => {
    const { text, key } = indexed()[station];
    const start = Math.max(0, key.indexOf(query) - 12);
    return element("li", {}, [buttonTo(station), soft(` ${start ? "…" : ""}${text.slice(start, start + 80)}`)]);
  });
  const rest = found.length - rows.length;
  if (rest || (query && !found.length))
    rows.push(element("li", {}, [soft(rest ? `and ${rest} more` : "Nothing found")]));
  fill(byId("found"), rows);
  const marked = new Set(found);
  for (const [station, { classList }] of stationShapes.entries()) classList.toggle("match", marked.has(station));
}

export function startSearch() {
  const field = /** @type {HTMLInputElement} */ (byId("search"));
  field.addEventListener("input", () => showMatches(folded(field.value)));
  // Safari gives a clicked button no focus, and the list would close before the click.
  byId("found").addEventListener("mousedown", (event) => event.preventDefault());
  field.parentElement?.addEventListener("keydown", (event) => {
    /** @type {HTMLElement[]} */
    const focusable = [field, ...byId("found").querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) focusable[focusable.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
    else if (event.key === "Enter" && event.target === field) focusable[1]?.click();
    else return;
    event.preventDefault();
  });
}
