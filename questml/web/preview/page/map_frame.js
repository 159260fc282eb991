// The map's own drawing and view, with the way of the game on it.

import { byId } from "../../mapping/page/dom.js";
import { stationShapes, story } from "../../mapping/page/story.js";
import { lookAt, reveal, startView, stationInTheMiddle, view } from "../../mapping/page/view.js";

/** What pages.py adds: each box's file and line, and each station's box, which may be its chapter's. */
const added = /** @type {typeof story & {places: [string, number][], boxes: [string, number][]}} */ (story);
const boxes = new Map(added.boxes);

/** @type {(name: string, stations: string[]) => void} */
function markBoxes(name, stations) {
  const marked = new Set(stations.map((station) => boxes.get(station)));
  for (const [box, { classList }] of stationShapes.entries()) {
    const isPartly = name === "unreached" && classList.contains("chapter");
    classList.toggle(name, marked.has(box) && !isPartly);
  }
}

window.mapFrame = {
  view,
  start(earlier, onPick) {
    /** @param {number} box */
    const pick = (box) => {
      if (box < 0) return;
      const [file, line] = added.places[box];
      onPick({ file, line }, story.stations[box].traits.includes("chapter"));
    };
    startView((target) => pick(stationShapes.indexOf(target.closest(".station") ?? target)));
    byId("map").addEventListener("keydown", ({ key }) => key === "Enter" && pick(stationInTheMiddle()));
    if (earlier) lookAt(earlier.x, earlier.y, earlier.scale);
  },
  mark: markBoxes,
  point(station) {
    markBoxes("chosen", [station]);
    const box = boxes.get(station);
    if (box !== undefined && byId("map").clientHeight) reveal(box);
  },
};
