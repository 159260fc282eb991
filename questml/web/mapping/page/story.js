// The data that webpage.py writes. Stops, ways, groups, arrows and turns refer to each other by index.

import { addTo, byId, element } from "./dom.js";

/**
 * @typedef {object} Stop
 * @property {string} id
 * @property {string[]} traits
 * @property {[condition: string, text: string][]} passages
 * @property {string} where
 * @property {string} source
 * @property {[x: number, y: number, width: number, height: number]} box by its centre
 * @property {number} games the random games that came by
 *
 * @typedef {object} Way
 * @property {number} from
 * @property {"choice" | "input" | "jump" | "include"} kind
 * @property {number} line
 * @property {number} group its targets, or the stops that an include is a part of
 * @property {string} [label]
 * @property {string} [letter]
 * @property {string} [condition]
 * @property {string} [target]
 *
 * @typedef {object} Arrow
 * @property {number} from
 * @property {number} to
 * @property {number[]} ways
 * @property {string} letters
 * @property {number[]} label where its letters stand
 * @property {number[]} end its last control point and its end; the drawn line stops short of them, at the tip
 *
 * @typedef {[way: number, stop: number]} Hop the way is -1 where there is none
 * @typedef {{hops: Hop[], offers: [letter: string, way: number, turn: number][], fault?: string}} Turn
 * @typedef {{name: string, letters: string}} Reader
 * @typedef {Reader & {hops: Hop[], moves: [stop: number, letter: string][], ended: boolean, problem: string | null}} Journey
 *
 * @typedef {object} Story
 * @property {string} name
 * @property {string} intro
 * @property {number} width
 * @property {number} height
 * @property {number} farArrows
 * @property {number} start
 * @property {Stop[]} stops
 * @property {Way[]} ways
 * @property {number[][]} groups
 * @property {Arrow[]} arrows
 * @property {number} games
 * @property {Turn[] | null} turns null if the page cannot follow new paths
 * @property {Journey[]} journeys
 * @property {number} colours
 * @property {string[]} shapes
 * @property {{heading: string, width: number, left: number, top: number}} sheet
 */

/** @type {Story} */
export const story = JSON.parse(byId("data").textContent ?? "");

export const stopShapes = [...byId("stops").children];
export const arrowShapes = [...byId("arrows").children];

/** @type {Map<number, number[]>} */
export const waysOf = new Map();
for (const [index, way] of story.ways.entries()) addTo(waysOf, way.from, index);

/** @param {...string} traits */
export function stopsWith(...traits) {
  return [...story.stops.keys()].filter((stop) => traits.some((trait) => story.stops[stop].traits.includes(trait)));
}

/** A button that opens a stop; main.js listens for all of them. @param {number} stop */
export function linkTo(stop) {
  return element("button", { type: "button", class: "link", "data-stop": stop, dir: "auto" }, [story.stops[stop].id]);
}
