// Readers on the map, as lines that run parallel. reader_lines.py draws the same into SVG files.

/** @import { Journey } from "./story.js" */
/** @import { Tally } from "./tally.js" */
import { addTo, byId, fill, shape } from "./dom.js";
import { arrowShapes, story } from "./story.js";
import { lastStation } from "./tally.js";

/** @typedef {number[]} Point */

const LANE = 4.5;
const WIDEST_BUNDLE = 30;
const MOST_MARKERS = 8;
const SAMPLES = 20;

/** @type {Map<string, number>} */
const arrowNumbers = new Map();
for (const [index, { from, to, links }] of story.arrows.entries()) {
  for (const link of links) {
    const addsOffers = ["include", "shared"].includes(story.links[link].kind);
    arrowNumbers.set(addsOffers ? `${from} ${to}` : `link ${link} ${to}`, index);
  }
}

/** A leg is an arrow's index, or "from to" for two stations without one. @param {Journey} journey */
function legsOf({ hops }) {
  /** @type {Set<number | string>} */
  const legs = new Set();
  for (const [index, [link, there]] of hops.slice(1).entries()) {
    const here = hops[index][1];
    if (link < 0) continue;
    const { from, group, target } = story.links[link];
    if (from !== here) legs.add(arrowNumbers.get(`${here} ${from}`) ?? `${here} ${from}`);
    if (target || story.groups[group].length) legs.add(arrowNumbers.get(`link ${link} ${there}`) ?? `${from} ${there}`);
  }
  return legs;
}

/** @param {Point} from @param {Point} to */
function distance(from, to) {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}

/** @param {Point} from @param {Point} to */
function heading(from, to) {
  const length = distance(from, to);
  return length ? [(to[0] - from[0]) / length, (to[1] - from[1]) / length] : [0, 1];
}

/** @param {number[]} curve the coordinates of cubic Bézier segments */
function flattened(curve) {
  const points = [curve.slice(0, 2)];
  for (let start = 0; start + 2 < curve.length; start += 6) {
    for (let step = 1; step <= SAMPLES; step++) {
      const [t, u] = [step / SAMPLES, 1 - step / SAMPLES];
      const weights = [u ** 3, 3 * u * u * t, 3 * u * t * t, t ** 3];
      points.push(
        [0, 1].map((axis) => weights.reduce((sum, each, at) => sum + each * curve[start + 2 * at + axis], 0)),
      );
    }
  }
  return points;
}

/** @param {number | string} leg */
function courseOf(leg) {
  if (typeof leg === "number") {
    const drawn = arrowShapes[leg].firstElementChild?.getAttribute("d")?.match(/-?[\d.]+/g) ?? [];
    return flattened([...drawn.slice(0, -4).map(Number), ...story.arrows[leg].end]);
  }
  const [from, to] = leg.split(" ").map((station) => story.stations[Number(station)].box.slice(0, 2));
  const [across, down] = heading(from, to);
  const bowed = (/** @type {number} */ share) => [
    from[0] + (to[0] - from[0]) * share - down * 70,
    from[1] + (to[1] - from[1]) * share + across * 70,
  ];
  return flattened([...from, ...bowed(1 / 3), ...bowed(2 / 3), ...to]);
}

/** @param {Point[]} points @param {number} offset */
function beside(points, offset) {
  return points.map((point, index) => {
    const [across, down] = heading(points[index - 1] ?? point, points[index + 1] ?? point);
    return [point[0] + down * offset, point[1] - across * offset];
  });
}

/** So far before the end, but not before the middle. @param {Point[]} points @param {number} wanted */
function beforeEnd(points, wanted) {
  const lengths = points.slice(1).map((point, index) => distance(points[index], point));
  let left = Math.min(wanted, lengths.reduce((a, b) => a + b) / 2);
  let index = lengths.length - 1;
  while (index && left > lengths[index]) left -= lengths[index--];
  const [across, down] = heading(points[index + 1], points[index]);
  return [points[index + 1][0] + across * left, points[index + 1][1] + down * left];
}

/** @param {Point} point */
function pointText(point) {
  return `${+point[0].toFixed(1)} ${+point[1].toFixed(1)}`;
}

/** @param {number} reader @param {Point} at @param {number} scale */
export function marker(reader, at, scale) {
  return shape("path", {
    class: `marker reader-${reader % story.colours}`,
    d: story.shapes[reader % story.shapes.length],
    transform: `translate(${pointText(at)}) scale(${scale})`,
    "data-reader": reader,
  });
}

/** @param {number} reader @param {Point[]} points @param {number} width */
export function readerLine(reader, points, width) {
  return shape("polyline", {
    class: `reader-line reader-${reader % story.colours}`,
    points: points.map(pointText).join(" "),
    "stroke-width": width.toFixed(1),
    "data-reader": reader,
  });
}

/** @param {Point} at @param {string} text @param {Record<string, string | number>} attributes */
function pill(at, text, attributes) {
  const width = 10 + 6 * text.length;
  return shape("g", { ...attributes, transform: `translate(${pointText(at)})` }, [
    shape("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 }),
    shape("text", { y: 3.7 }, [text]),
  ]);
}

/** @param {[number, Journey][]} shown */
function lastPlaces(shown) {
  /** @type {Map<number, number[]>} */
  const standing = new Map();
  for (const [reader, journey] of shown) if (journey.hops.length) addTo(standing, lastStation(journey), reader);
  return [...standing].flatMap(([station, readers]) => {
    const [x, y, width, height] = story.stations[station].box;
    const gap = Math.min(19, (width + 40) / readers.length);
    return readers.map((each, place) =>
      marker(each, [x + (place - (readers.length - 1) / 2) * gap, y + height / 2 + 4], 1.5),
    );
  });
}

/** @param {[number, Journey][]} shown each with its number @param {Tally} tally */
export function drawReaders(shown, tally) {
  /** @type {Map<number | string, number[]>} */
  const legs = new Map();
  for (const [reader, journey] of shown) for (const leg of legsOf(journey)) addTo(legs, leg, reader);
  /** @type {Element[][]} */
  const [lines, markers, marks] = [[], [], []];
  for (const [leg, readers] of legs) {
    const points = courseOf(leg);
    const width = Math.min(LANE, WIDEST_BUNDLE / readers.length);
    for (const [lane, reader] of readers.entries()) {
      const line = beside(points, (lane - (readers.length - 1) / 2) * width);
      lines.push(readerLine(reader, line, width * 0.8));
      if (readers.length <= MOST_MARKERS) markers.push(marker(reader, beforeEnd(line, 15 + (lane % 3) * 6), 0.85));
    }
    if (typeof leg === "number") {
      const { label, letters } = story.arrows[leg];
      markers.push(shape("g", { class: "tip" }, [arrowShapes[leg].lastElementChild?.cloneNode()]));
      marks.push(pill(label, `${letters} ×${readers.length}`.trim(), { class: "taken" }));
    }
  }
  for (const [station, readers] of tally.atStations) {
    const [x, y, width, height] = story.stations[station].box;
    marks.push(pill([x + width / 2 - 4, y - height / 2], `${readers.length}`, { class: "count", "data-at": station }));
  }
  for (const [station, notes] of tally.notes) {
    if (station < 0) continue;
    const [x, y, width, height] = story.stations[station].box;
    marks.push(
      pill([x - width / 2 + 10, y - height / 2], `✎ ${notes.length}`, { class: "count noted", "data-at": station }),
    );
  }
  fill(byId("reader-lines"), [...lines, ...markers]);
  fill(byId("marks"), [...marks, ...lastPlaces(shown)]);
  byId("map").classList.toggle("with-readers", shown.length > 0);
}

/** Fades all other readers. @param {string | null | undefined} reader */
export function singleOut(reader) {
  for (const each of byId("world").querySelectorAll("[data-reader]")) {
    each.classList.toggle("dim", Boolean(reader) && each.getAttribute("data-reader") !== reader);
  }
}
