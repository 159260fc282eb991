// Where letters lead, and the book club's numbers. The table of turns comes from the engine, so no rules are here.

/** @import { Journey, Note, Reader, Turn } from "./story.js" */
import { addTo } from "./dom.js";
import { story } from "./story.js";

/**
 * @typedef {object} Tally
 * @property {Map<number, Journey[]>} atStations
 * @property {Map<number, Journey[]>} onLinks
 * @property {Map<number, Journey[]>} endings
 * @property {Map<number, [Journey, Note][]>} notes by station
 * @property {{station: number, position: number, letters: [string, Journey[]][]} | null} parting
 */

/** @param {Journey} journey -1 if the quest fails at its start. */
export function lastStation({ hops }) {
  return hops.at(-1)?.[1] ?? -1;
}

/** @param {Reader} reader @param {Turn[]} turns @returns {Journey} */
export function follow(reader, turns) {
  let turn = turns[0];
  /** @type {Journey} */
  const journey = { ...reader, hops: [...turn.hops], moves: [], ended: false, problem: null };
  if (turn.fault) return { ...journey, problem: `the start runs into a failure of the quest: ${turn.fault}` };
  const letters = [...reader.letters];
  for (const [index, letter] of letters.entries()) {
    const offer = turn.offers.find((each) => each[0] === letter);
    const fault = offer && turns[offer[2]].fault;
    if (fault) return { ...journey, problem: `letter ${index + 1} runs into a failure of the quest: ${fault}` };
    if (!offer) {
      journey.problem = problemWith(letters, index + 1, lastStation(journey), turn);
      break;
    }
    journey.moves.push([lastStation(journey), letter]);
    turn = turns[offer[2]];
    for (const [at, [link, station]] of turn.hops.entries())
      journey.hops.push([at || link >= 0 ? link : offer[1], station]);
  }
  return { ...journey, ended: !turn.offers.length };
}

/** @param {string[]} letters @param {number} position @param {number} station @param {Turn} turn */
function problemWith(letters, position, station, { offers }) {
  const [letter, { id }] = [letters[position - 1], story.stations[station]];
  const opening = `letter ${position} is ${letter}, but`;
  if (offers.length) return `${opening} "${id}" offers only ${offers.map((offer) => offer[0]).join(", ")}`;
  return position === letters.length && /[A-Z]/.test(letter) ? null : `${opening} the story has ended at "${id}"`;
}

/** @param {Journey[]} journeys @returns {Tally} */
export function tallyOf(journeys) {
  /** @type {Tally} */
  const tally = {
    atStations: new Map(),
    onLinks: new Map(),
    endings: new Map(),
    notes: new Map(),
    parting: firstParting(journeys),
  };
  for (const journey of journeys) {
    for (const link of new Set(journey.hops.map((hop) => hop[0]))) addTo(tally.onLinks, link, journey);
    for (const station of new Set(journey.hops.map((hop) => hop[1]))) addTo(tally.atStations, station, journey);
    for (const station of journey.endings ?? (journey.ended ? [lastStation(journey)] : []))
      addTo(tally.endings, station, journey);
    for (const note of journey.notes ?? []) addTo(tally.notes, note.station, [journey, note]);
  }
  return tally;
}

/** @param {Journey[]} journeys */
function firstParting(journeys) {
  for (let index = 0; ; index++) {
    const moving = journeys.filter(({ moves }) => index < moves.length);
    if (!moving.length) return null;
    /** @type {Map<string, Journey[]>} */
    const letters = new Map();
    for (const journey of moving) addTo(letters, journey.moves[index][1], journey);
    if (letters.size > 1)
      return { station: moving[0].moves[index][0], position: index + 1, letters: [...letters].sort() };
  }
}
