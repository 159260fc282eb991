// The data that webpage.py writes. Stations, links, groups, arrows and turns refer to each other by index.

import { directionIn } from "../../publishing/player/direction.js";
import { addTo, byId, element } from "./dom.js";

/**
 * @typedef {object} Station
 * @property {string} id
 * @property {string[]} traits
 * @property {[condition: string, text: string][]} passages
 * @property {string} screen its name, if it is one
 * @property {string} where
 * @property {string} source
 * @property {[x: number, y: number, width: number, height: number]} box by its centre
 * @property {number} games the random games that came by
 *
 * @typedef {object} Link
 * @property {number} from
 * @property {"choice" | "input" | "option" | "jump" | "goto" | "call" | "return" | "shared" | "end" | "mark" | "include"} kind
 * @property {number} line
 * @property {number} group its targets, or the stations that an include is a part of
 * @property {string} [label]
 * @property {string} [letter]
 * @property {string} [condition]
 * @property {string} [target]
 * @property {number} [within] the option that holds it
 * @property {[condition: string, text: string][]} [passages] an option's text
 *
 * @typedef {object} Arrow
 * @property {number} from
 * @property {number} to
 * @property {number[]} links
 * @property {string} letters
 * @property {number[]} label where its letters stand
 * @property {number[]} end its last control point and its end; the drawn line stops short of them, at the tip
 *
 * @typedef {[link: number, station: number]} Hop the link is -1 where there is none
 * @typedef {{hops: Hop[], offers: [letter: string, link: number, turn: number][], fault?: string}} Turn
 * @typedef {{name: string, letters: string}} Reader
 * @typedef {{number: number, station: number, name: string, text: string}} Note the station is -1 if it is gone
 * @typedef {{endings?: number[], notes?: Note[]}} Recorded what only a journey from a save or a walk has
 * @typedef {Reader & Recorded & {hops: Hop[], moves: [station: number, letter: string][], ended: boolean, problem: string | null}} Journey
 *
 * @typedef {object} Story
 * @property {string} name
 * @property {string} intro
 * @property {string} language
 * @property {string} direction
 * @property {number} width
 * @property {number} height
 * @property {number} farArrows
 * @property {number} start
 * @property {Station[]} stations
 * @property {Link[]} links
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

export const stationShapes = [...byId("stations").children];
export const arrowShapes = [...byId("arrows").children];

/** @type {Map<number, number[]>} */
export const linksOf = new Map();
/** @type {Map<number, number[]>} */
export const linksWithin = new Map();
for (const [index, link] of story.links.entries()) {
  addTo(linksOf, link.from, index);
  if (link.within !== undefined) addTo(linksWithin, link.within, index);
}

/** @param {...string} traits */
export function stationsWith(...traits) {
  return [...story.stations.keys()].filter((station) =>
    traits.some((trait) => story.stations[station].traits.includes(trait)),
  );
}

/** The attributes for an element that holds these words of the quest. @param {string} text */
export function asWritten(text) {
  return { lang: story.language, dir: directionIn(text, story.direction) };
}

/** Words of the quest among the map's own. @param {string} text */
export function quoted(text) {
  return element("bdi", asWritten(text), [text]);
}

/** A button that opens a station; main.js listens for all of them. @param {number} station */
export function buttonTo(station) {
  const { id } = story.stations[station];
  return element("button", { type: "button", class: "link", "data-station": station, ...asWritten(id) }, [id]);
}
