// Which part of the map is seen: dragging, pinching, the wheel, keys and the small overview.

import { byId } from "./dom.js";
import { stationShapes, story } from "./story.js";

const READABLE = 0.75;
const TOO_SMALL_TO_READ = 0.2;
const TOO_MANY_TO_DRAW = 1000;
const LARGEST = 3;
const DRAG_STARTS = 5;

const canvas = byId("map");
const overview = /** @type {HTMLCanvasElement} */ (byId("overview"));
// The point of the map that is in the middle, and the pixels for one of its units.
export const view = { x: 0, y: 0, scale: 1 };
let isRedrawDue = false;

function fittingScale() {
  return clamped(
    Math.min((canvas.clientWidth - 16) / story.width, (canvas.clientHeight - 16) / story.height),
    1e-4,
    1.25,
  );
}

/** @param {number} value @param {number} low @param {number} high */
function clamped(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/** @param {number} x @param {number} y @param {number} scale */
export function lookAt(x, y, scale = view.scale) {
  Object.assign(view, { x: clamped(x, 0, story.width), y: clamped(y, 0, story.height), scale });
  if (!isRedrawDue) requestAnimationFrame(redraw);
  isRedrawDue = true;
}

function redraw() {
  isRedrawDue = false;
  if (!canvas.clientHeight) return;
  const left = canvas.clientWidth / 2 - view.x * view.scale;
  const top = canvas.clientHeight / 2 - view.y * view.scale;
  byId("world").setAttribute("transform", `translate(${left} ${top}) scale(${view.scale})`);
  canvas.classList.toggle("small", view.scale < 0.6);
  canvas.classList.toggle("distant", view.scale < TOO_SMALL_TO_READ && story.stations.length > 200);
  if (story.stations.length > TOO_MANY_TO_DRAW) hideWhatIsOutOfSight();
  byId("stations").querySelector("[data-middle]")?.removeAttribute("data-middle");
  stationShapes[stationInTheMiddle()].setAttribute("data-middle", "");
  drawOverview();
}

/** A browser sets all text anew at each zoom, whether it is seen or not. */
function hideWhatIsOutOfSight() {
  const [across, down] = [canvas.clientWidth / view.scale, canvas.clientHeight / view.scale];
  for (const [station, { box }] of story.stations.entries()) {
    const isOut = 2 * Math.abs(box[0] - view.x) > across + box[2] || 2 * Math.abs(box[1] - view.y) > down + box[3];
    stationShapes[station].classList.toggle("out-of-sight", isOut);
  }
}

function fit() {
  lookAt(story.width / 2, story.height / 2, fittingScale());
}

/** Keeps the point in place that is so many pixels from the middle. @param {number} factor */
function zoom(factor, right = 0, down = 0) {
  const scale = clamped(view.scale * factor, fittingScale() / 2, LARGEST);
  const change = 1 / view.scale - 1 / scale;
  lookAt(view.x + right * change, view.y + down * change, scale);
}

/** @param {number} right @param {number} down */
function pan(right, down) {
  lookAt(view.x + right / view.scale, view.y + down / view.scale);
}

/** Moves only if the station is out of sight or too small. @param {number} station */
export function reveal(station) {
  const [x, y, width, height] = story.stations[station].box;
  const isAcross = (2 * Math.abs(x - view.x) + width + 80) * view.scale < canvas.clientWidth;
  const isDown = (2 * Math.abs(y - view.y) + height + 80) * view.scale < canvas.clientHeight;
  if (!isAcross || !isDown || view.scale < 0.5) lookAt(x, y, Math.max(view.scale, READABLE));
}

/** All of a map that can be read so, else its beginning. */
function showOpening() {
  if (fittingScale() >= 0.5) return fit();
  const scale = clamped(canvas.clientWidth / story.width, 0.62, 0.9);
  const half = canvas.clientWidth / 2 / scale;
  const x =
    story.width > 2 * half ? clamped(story.stations[story.start].box[0], half, story.width - half) : story.width / 2;
  lookAt(x, Math.min(canvas.clientHeight / 2 / scale, story.height / 2), scale);
}

export function stationInTheMiddle() {
  const distances = story.stations.map(({ box }) => Math.hypot(box[0] - view.x, box[1] - view.y));
  return distances.indexOf(distances.reduce((a, b) => Math.min(a, b)));
}

const allBoxes = new Path2D();
for (const { box } of story.stations) allBoxes.rect(box[0] - box[2] / 2, box[1] - box[3] / 2, box[2], box[3]);

function drawOverview() {
  overview.hidden = view.scale < fittingScale() * 1.3;
  const pen = overview.getContext("2d");
  if (overview.hidden || !pen) return;
  const side = Math.min(170, canvas.clientWidth / 4.5, canvas.clientHeight / 3);
  const [width, height] = [story.width, story.height].map((each) =>
    Math.max(24, (each * side) / Math.max(story.width, story.height)),
  );
  Object.assign(overview.style, { width: `${width}px`, height: `${height}px` });
  Object.assign(overview, { width: width * 2, height: height * 2 });
  const [across, down] = [overview.width / story.width, overview.height / story.height];
  const colours = getComputedStyle(overview);
  pen.fillStyle = colours.getPropertyValue("--choice");
  pen.setTransform(across, 0, 0, down, 0, 0);
  pen.fill(allBoxes);
  const seen = [canvas.clientWidth / view.scale, canvas.clientHeight / view.scale];
  pen.rect(view.x - seen[0] / 2, view.y - seen[1] / 2, seen[0], seen[1]);
  pen.resetTransform();
  Object.assign(pen, { strokeStyle: colours.getPropertyValue("--accent"), lineWidth: 3 });
  pen.stroke();
}

/** @param {{clientX: number, clientY: number}} point */
function fromTheMiddle({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [clientX - left - width / 2, clientY - top - height / 2];
}

/** @param {(target: Element) => void} onTap */
function watchPointers(onTap) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @type {PointerEvent | null} */
  let tap = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    tap = pointers.size ? null : event;
    pointers.set(event.pointerId, event);
  });
  addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before || (tap && apart(tap, event) < DRAG_STARTS)) return;
    tap = null;
    pointers.set(event.pointerId, event);
    pan((before.clientX - event.clientX) / pointers.size, (before.clientY - event.clientY) / pointers.size);
    const other = [...pointers.values()].find((each) => each !== event);
    if (other) zoom(apart(event, other) / apart(before, other), ...between(event, other));
  });
  addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && tap?.target instanceof Element) onTap(tap.target);
  });
  addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
}

/** @param {PointerEvent} one @param {PointerEvent} other */
function apart(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
}

/** @param {PointerEvent} one @param {PointerEvent} other */
function between(one, other) {
  return fromTheMiddle({ clientX: (one.clientX + other.clientX) / 2, clientY: (one.clientY + other.clientY) / 2 });
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const pixels = event.deltaMode ? 30 : 1;
  // A pinch on a touchpad comes as the wheel with Ctrl.
  if (event.ctrlKey || event.metaKey)
    zoom(Math.exp(-clamped(event.deltaY * pixels, -25, 25) / 100), ...fromTheMiddle(event));
  else if (event.shiftKey) pan((event.deltaX || event.deltaY) * pixels, 0);
  else pan(event.deltaX * pixels, event.deltaY * pixels);
}

/** @type {Record<string, () => void>} */
const VIEW_KEYS = {
  ArrowLeft: () => pan(-80, 0),
  ArrowRight: () => pan(80, 0),
  ArrowUp: () => pan(0, -80),
  ArrowDown: () => pan(0, 80),
  "+": () => zoom(1.4),
  "=": () => zoom(1.4),
  "-": () => zoom(1 / 1.4),
  0: fit,
  Home: showOpening,
};

/** @param {PointerEvent} event */
function onOverview({ buttons, offsetX, offsetY }) {
  if (buttons) lookAt((offsetX / overview.clientWidth) * story.width, (offsetY / overview.clientHeight) * story.height);
}

/** @param {(target: Element) => void} onTap */
export function startView(onTap) {
  watchPointers(onTap);
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !VIEW_KEYS[event.key]) return;
    event.preventDefault();
    VIEW_KEYS[event.key]();
  });
  overview.addEventListener("pointerdown", onOverview);
  overview.addEventListener("pointermove", onOverview);
  byId("zoom-in").addEventListener("click", VIEW_KEYS["+"]);
  byId("zoom-out").addEventListener("click", VIEW_KEYS["-"]);
  byId("fit").addEventListener("click", fit);
  new ResizeObserver(redraw).observe(/** @type {Element} */ (canvas.parentElement));
  showOpening();
  redraw();
}
