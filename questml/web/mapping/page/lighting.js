// What leads to a stop and from it. The nearest steps are coloured, and what has nothing to do with it fades.

import { addTo, byId } from "./dom.js";
import { arrowShapes, stopShapes, story } from "./story.js";

// A group is a node of this graph, numbered after the stops, so that a way to a thousand stops is one step.
/** @type {Map<number, number[]>} */
const onward = new Map();
/** @type {Map<number, number[]>} */
const backward = new Map();

/** @param {number} from @param {number} to */
function connect(from, to) {
  addTo(onward, from, to);
  addTo(backward, to, from);
}

for (const way of story.ways.filter(({ group }) => story.groups[group].length)) {
  const group = story.stops.length + way.group;
  const isNew = !onward.has(group);
  const isInclude = way.kind === "include";
  if (isInclude) connect(group, way.from);
  else connect(way.from, group);
  for (const stop of isNew ? story.groups[way.group] : []) {
    if (isInclude) connect(stop, group);
    else connect(group, stop);
  }
}

/** @param {number} stop @param {Map<number, number[]>} steps */
function oneStep(stop, steps) {
  return new Set([...new Set(steps.get(stop))].flatMap((group) => steps.get(group) ?? []));
}

/** @param {number} stop @param {Map<number, number[]>} steps */
function allSteps(stop, steps) {
  const reached = new Set([stop]);
  for (const node of reached) for (const next of steps.get(node) ?? []) reached.add(next);
  return reached;
}

/** @param {number} stop */
export function stopsLeadingTo(stop) {
  return [...oneStep(stop, backward)];
}

/** The stops that may be included here. @param {number} stop */
export function includesAt(stop) {
  const groups = new Set(onward.get(stop));
  const ways = story.ways.filter((way) => way.kind === "include" && groups.has(story.stops.length + way.group));
  return [...new Set(ways.map((way) => way.from))].filter((each) => each !== stop);
}

/** @param {number} chosen -1 for none */
export function lightUp(chosen) {
  const [before, after] = [allSteps(chosen, backward), allSteps(chosen, onward)];
  const [justBefore, justAfter] = [oneStep(chosen, backward), oneStep(chosen, onward)];
  for (const [stop, { classList }] of stopShapes.entries()) {
    classList.toggle("chosen", stop === chosen);
    classList.toggle("near-in", justBefore.has(stop));
    classList.toggle("near-out", justAfter.has(stop));
    classList.toggle("dim", chosen >= 0 && !before.has(stop) && !after.has(stop));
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
