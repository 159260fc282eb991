// What leads to a station and from it. The nearest steps are coloured, and what has nothing to do with it fades.

import { addTo, byId } from "./dom.js";
import { arrowShapes, stationShapes, story } from "./story.js";

// A group is a node of this graph, numbered after the stations, so that a link to a thousand stations is one step.
/** @type {Map<number, number[]>} */
const onward = new Map();
/** @type {Map<number, number[]>} */
const backward = new Map();

/** @param {number} from @param {number} to */
function connect(from, to) {
  addTo(onward, from, to);
  addTo(backward, to, from);
}

for (const link of story.links.filter(({ group }) => story.groups[group].length)) {
  const group = story.stations.length + link.group;
  const isNew = !onward.has(group);
  const isInclude = link.kind === "include";
  if (isInclude) connect(group, link.from);
  else connect(link.from, group);
  for (const station of isNew ? story.groups[link.group] : []) {
    if (isInclude) connect(station, group);
    else connect(group, station);
  }
}

/** @param {number} station @param {Map<number, number[]>} steps */
function oneStep(station, steps) {
  return new Set([...new Set(steps.get(station))].flatMap((group) => steps.get(group) ?? []));
}

/** @param {number} station @param {Map<number, number[]>} steps */
function allSteps(station, steps) {
  const reached = new Set([station]);
  for (const node of reached) for (const next of steps.get(node) ?? []) reached.add(next);
  return reached;
}

/** @param {number} station */
export function stationsLeadingTo(station) {
  return [...oneStep(station, backward)];
}

/** The stations that may be included here. @param {number} station */
export function includesAt(station) {
  const groups = new Set(onward.get(station));
  const links = story.links.filter((link) => link.kind === "include" && groups.has(story.stations.length + link.group));
  return [...new Set(links.map((link) => link.from))].filter((each) => each !== station);
}

/** @param {number} chosen -1 for none */
export function highlight(chosen) {
  const [before, after] = [allSteps(chosen, backward), allSteps(chosen, onward)];
  const [justBefore, justAfter] = [oneStep(chosen, backward), oneStep(chosen, onward)];
  for (const [station, { classList }] of stationShapes.entries()) {
    classList.toggle("chosen", station === chosen);
    classList.toggle("near-in", justBefore.has(station));
    classList.toggle("near-out", justAfter.has(station));
    classList.toggle("dim", chosen >= 0 && !before.has(station) && !after.has(station));
  }
  for (const [index, { from, to }] of story.arrows.entries()) {
    const { classList } = arrowShapes[index];
    classList.toggle("near-in", to === chosen);
    classList.toggle("near-out", from === chosen);
    classList.toggle("dim", chosen >= 0 && !before.has(to) && !after.has(from));
  }
  for (const letter of byId("letters").children) {
    letter.classList.toggle("dim", arrowShapes[Number(letter.getAttribute("data-arrow"))].classList.contains("dim"));
  }
}
