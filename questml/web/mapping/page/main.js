// The page's state, which its address keeps: the paths, the readers who are switched off, and the chosen station.

import { showDetails, showFigures } from "./details.js";
import { byId } from "./dom.js";
import { savePng, saveSvg } from "./exporting.js";
import { highlight } from "./highlighting.js";
import { readPaths } from "./paths.js";
import { drawReaders, singleOut } from "./reader_lines.js";
import { showReaders } from "./readers_panel.js";
import { focusSearch, startSearch } from "./search.js";
import { stationShapes, story } from "./story.js";
import { keysOf, switchedOff } from "./switches.js";
import { follow, tallyOf } from "./tally.js";
import { reveal, startView, stationInTheMiddle } from "./view.js";

const PANELS = ["story", "club"];
const pathsField = /** @type {HTMLTextAreaElement} */ (byId("paths"));
// Letters cannot tell all that a save or a walk holds, so those readers are not there to be edited.
const recorded = story.journeys.filter(({ notes }) => notes);
const givenPaths = story.journeys.map(({ name, letters, notes }) => (notes ? "" : `${name}: ${letters}\n`)).join("");
const state = {
  journeys: story.journeys,
  keys: /** @type {string[]} */ ([]),
  off: /** @type {Set<string>} */ (new Set()),
  chosen: -1,
  tally: tallyOf([]),
  // Shared by the entries of the browser's history that come from one address, and so have one list of readers.
  visit: 0,
};

/** @param {number} reader */
function isOn(reader) {
  return !state.off.has(state.keys[reader]);
}

function shownReaders() {
  return [...state.journeys.entries()].filter(([reader]) => isOn(reader));
}

function followPaths() {
  const { turns } = story;
  const isEdited = turns && pathsField.value !== givenPaths;
  state.journeys = isEdited
    ? [...recorded, ...readPaths(pathsField.value).map((reader) => follow(reader, turns))]
    : story.journeys;
  state.keys = keysOf(state.journeys);
}

function updateReaders() {
  state.tally = tallyOf(shownReaders().map(([, journey]) => journey));
  drawReaders(shownReaders(), state.tally);
  showReaders(state.journeys, isOn, state.tally);
  showDetails(state.chosen, state.tally);
}

/** @param {string} name */
function showPanel(name) {
  for (const panel of PANELS) {
    byId(panel).hidden = panel !== name;
    byId(`${panel}-tab`).setAttribute("aria-selected", String(panel === name));
    byId(`${panel}-tab`).tabIndex = panel === name ? 0 : -1;
  }
}

/** @param {number} station -1 for none */
function choose(station) {
  const isNew = station !== state.chosen;
  state.chosen = station;
  highlight(station);
  showDetails(station, state.tally);
  if (station >= 0) showPanel("story");
  writeAddress(isNew ? "pushState" : "replaceState");
}

/** As `choose`, and takes the view and the keyboard along. @param {number} station */
function goTo(station) {
  choose(station);
  if (station >= 0) reveal(station);
  (station >= 0 ? byId("story").querySelector("h2") : byId("map"))?.focus();
}

/** @param {"pushState" | "replaceState"} how */
function writeAddress(how = "replaceState") {
  const fields = new URLSearchParams();
  if (story.turns && pathsField.value !== givenPaths) fields.set("paths", pathsField.value);
  for (const key of state.keys) if (state.off.has(key)) fields.append("hide", key);
  if (state.chosen >= 0) fields.set("station", story.stations[state.chosen].id);
  try {
    history[how](state.visit, "", `${location.href.split("#")[0]}${String(fields) && "#"}${fields}`);
  } catch {
    // Safari refuses more than a hundred changes in a row; the next one catches up.
  }
}

/** Back and Forward go from station to station, and leave the readers as they were last edited. */
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (history.state !== state.visit) {
    state.visit = history.state ?? Math.random();
    pathsField.value = fields.get("paths") ?? givenPaths;
    followPaths();
    state.off = switchedOff(fields, state.keys);
  }
  state.chosen = story.stations.findIndex(({ id }) => id === fields.get("station"));
  updateReaders();
  highlight(state.chosen);
  showPanel(state.journeys.length && state.chosen < 0 ? "club" : "story");
  if (state.chosen >= 0) reveal(state.chosen);
  writeAddress();
}

/** @param {Event} event @param {string} attribute */
function nearestValue({ target }, attribute) {
  return target instanceof Element ? target.closest(`[${attribute}]`)?.getAttribute(attribute) : null;
}

function startPanels() {
  for (const [index, panel] of PANELS.entries()) {
    byId(`${panel}-tab`).addEventListener("click", () => showPanel(panel));
    byId(`${panel}-tab`).addEventListener("keydown", ({ key }) => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      showPanel(PANELS[1 - index]);
      byId(`${PANELS[1 - index]}-tab`).focus();
    });
  }
  byId("enlarge").addEventListener("click", () => {
    byId("enlarge").setAttribute("aria-pressed", String(document.body.classList.toggle("large-panel")));
  });
  addEventListener("click", (event) => {
    const station = nearestValue(event, "data-station");
    if (station) goTo(Number(station));
  });
}

function startClub() {
  byId("entry").hidden = !story.turns;
  byId("closed").hidden = Boolean(story.turns) || recorded.length > 0;
  byId("club").addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement)
      state.off[target.checked ? "delete" : "add"](state.keys[Number(target.value)]);
    else followPaths();
    updateReaders();
    writeAddress();
  });
  byId("results").addEventListener("mouseover", (event) => singleOut(nearestValue(event, "data-reader")));
  byId("results").addEventListener("mouseleave", () => singleOut(null));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target === pathsField || event.target === byId("search");
  if (isTyping || event.ctrlKey || event.metaKey) return;
  if (event.key === "/") focusSearch();
  else if (event.key === "Escape") goTo(-1);
  else if (event.key === "Enter" && event.target === byId("map")) goTo(stationInTheMiddle());
  else return;
  event.preventDefault();
}

showFigures();
startPanels();
startClub();
startSearch();
startView((target) => {
  const count = target.closest("[data-at]");
  choose(count ? Number(count.getAttribute("data-at")) : stationShapes.indexOf(target.closest(".station") ?? target));
});
byId("save-svg").addEventListener("click", () => saveSvg(shownReaders()));
byId("save-png").addEventListener("click", () => savePng(shownReaders()));
addEventListener("keydown", onKey);
addEventListener("popstate", readAddress);
readAddress();
