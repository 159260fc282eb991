// The rules for all that moves play: choices, jumps, calls, menus and includes. engine/turn.py has their reasons.

/** @import { Control, Origin } from "./actions.js" */
/** @import { Offer } from "./offer.js" */
/** @import { Point, Station } from "./quest.js" */
/** @import { Entry, Frame, Run } from "./run.js" */
/** @import { CallOp, Expression, IncludeOp } from "./story.js" */
import { failedAt, located, passArguments, perform } from "./actions.js";
import { textOf } from "./expressions/evaluating.js";
import { CALLS, JUMPS, NESTING, STRING_LENGTH, TURN_TEXT, unknownOperation } from "./faults.js";
import { isBox, plainText } from "./layout.js";
import { collapse, lengthOf, strip } from "./text.js";

/**
 * A station that runs without being visited. It began with `depth` calls in progress and so much text shown.
 * @typedef {{depth: number, shownLength: number, mayReachMenu: boolean}} Guest
 */

/** @type {(run: Run, mayReachMenu: boolean) => Guest} */
const guestIn = (run, mayReachMenu) => ({ depth: run.calls.length, shownLength: run.shownLength, mayReachMenu });

/** @type {(control: Control) => Point} */
const onward = ({ routine, at }) => ({ routine, at: at + 1 });

/** @type {(run: Run, control: Control, template?: Expression | null) => string} */
const targetOf = (run, control, template) => located(control, () => textOf(run, template));

/** @param {Offer[]} offers */
const canTakeOne = (offers) => offers.some((offer) => offer.kind === "plain");

/**
 * The first half of a turn: the offer is taken, and nothing has run where it leads.
 * @type {(run: Run, offer: Offer, typed: string) => Point}
 */
export function take(run, offer, typed) {
  const { routine, target, goesOnAt } = offer;
  run.calls = offer.calls;
  if (offer.inputKey !== undefined) {
    if (lengthOf(typed) > STRING_LENGTH.most) throw failedAt(offer, STRING_LENGTH.exceededBy("the typed text"));
    run.memory.set(offer.inputKey, strip(typed));
  }
  if (goesOnAt !== undefined) {
    if (target === undefined) {
      if (routine.station !== run.place) run.beginVisit(routine);
      return { routine, at: goesOnAt };
    }
    perform(run, routine, goesOnAt);
  }
  const point = find(run, target ?? "", offer);
  move(run, point);
  return point;
}

/**
 * The second half, which leaves the run as a scene.
 * @type {(run: Run, point: Point) => void}
 */
export function playOn(run, point) {
  play(run, point);
  run.offers = run.ending === undefined ? run.offers.filter((offer) => offer.kind !== "fallback") : [];
  run.ending &&= run.quest.translator?.string(run, " ending", run.ending) ?? run.ending;
}

/**
 * The second half, for a run that was made from an entry.
 * @type {(run: Run, entry: Entry) => void}
 */
export function resume(run, { at, calls, wasShown }) {
  [run.calls, run.wasShown] = [calls, wasShown];
  playOn(run, { routine: run.place.routine, at });
}

/**
 * Leaves the run as what a screen shows. Play does not go on from it.
 * @type {(run: Run, screen: Station) => void}
 */
export function showScreen(run, screen) {
  const guest = guestIn(run, true);
  play(run, { routine: screen.routine, at: screen.routine.body }, guest);
  [run.place, run.offers, run.carried, run.ending] = [screen, [], [], undefined];
}

/**
 * Up to the scene or, in a guest, up to its menu or its end.
 * @type {(run: Run, start: Point, guest?: Guest) => void}
 */
function play(run, start, guest) {
  /** @type {Point | undefined} */
  let point = start;
  while (point) point = follow(run, perform(run, point.routine, point.at), guest);
}

/** @type {(run: Run, control: Control, guest?: Guest) => Point | undefined} */
function follow(run, control, guest) {
  const { op } = control;
  switch (op[0]) {
    case "wait":
      return guest ? stopGuest(run, control, Boolean(op[2]), guest) : wait(run, control, Boolean(op[2]));
    case "go":
      return go(run, control, targetOf(run, control, op[2]), Boolean(op[3]), guest);
    case "include":
      include(run, control, op);
      return run.ending === undefined ? onward(control) : undefined;
    case "call":
      return call(run, control, op, guest);
    case "return":
      return returnFromCall(run, control, op[2], guest);
    case "end":
      run.ending = located(control, () => strip(run.shown(textOf(run, op[2], collapse))));
      [run.place, run.menu] = [control.routine.station, undefined];
      return undefined;
    default:
      throw unknownOperation(op);
  }
}

/** @type {(run: Run, target: string, origin: Origin) => Point} */
function find(run, target, origin) {
  const { station } = origin.routine;
  if (station.meansBack(target)) {
    if (!run.last) throw failedAt(origin, "there is no station to go back to yet; name a station here instead");
    return { routine: run.last.routine, at: 0 };
  }
  const point = run.quest.point(target, origin.routine);
  if (!point) throw failedAt(origin, station.chapter.whyMissing(target));
  return point;
}

/**
 * End this visit and begin another, unless the point is a mark of this station.
 * @type {(run: Run, point: Point) => void}
 */
function move(run, point) {
  const here = run.place.routine;
  if (point.routine !== here) {
    while (run.calls.at(-1)?.shared) {
      const host = pop(run).routine;
      if (host !== here) run.countVisit(host.station);
    }
  } else if (point.mark) {
    return;
  }
  run.countVisit(run.place);
  run.beginVisit(point.routine);
}

/** @type {(point: Point, guest?: Guest) => Point} */
const enter = (point, guest) => (guest && !point.mark ? { routine: point.routine, at: point.routine.body } : point);

/** @type {(run: Run, control: Control, target: string, keepsScene: boolean, guest?: Guest) => Point} */
function go(run, control, target, keepsScene, guest) {
  const point = find(run, target, control);
  if (!keepsScene) run.dropScene(guest?.shownLength ?? 0);
  countJump(run, point, control);
  if (!guest) move(run, point);
  return enter(point, guest);
}

/** @type {(run: Run, control: Control, op: CallOp, guest?: Guest) => Point} */
function call(run, control, [, , target, setters = []], guest) {
  const point = find(run, targetOf(run, control, target), control);
  countJump(run, point, control);
  const within = Boolean(point.mark) && point.routine === control.routine;
  const saved = passArguments(run, control.routine, setters);
  push(run, { ...onward(control), last: run.last, shown: run.wasShown, within, saved, shared: false }, control);
  if (!within && !guest) run.beginVisit(point.routine);
  return enter(point, guest);
}

/** @type {(run: Run, control: Control, template?: Expression, guest?: Guest) => Point} */
function returnFromCall(run, control, template, guest) {
  const target = targetOf(run, control, template);
  if (run.calls.slice(guest?.depth).every((frame) => frame.shared)) {
    throw failedAt(control, "there is no call to return from; come here with <->, or leave with ->");
  }
  let frame = comeBack(run, guest);
  while (frame.shared) frame = comeBack(run, guest);
  return template === undefined ? frame : go(run, control, target, true, guest);
}

/** @type {(run: Run, guest?: Guest) => Frame} */
function comeBack(run, guest) {
  const frame = pop(run);
  for (const [key, value] of frame.saved) run.set(key, value);
  if (!guest && !(frame.within && run.place === frame.routine.station)) {
    run.countVisit(run.place);
    [run.place, run.last, run.wasShown] = [frame.routine.station, frame.last, frame.shown];
  }
  return frame;
}

/** @type {(run: Run, control: Control, endsMenu: boolean) => Point | undefined} */
function wait(run, control, endsMenu) {
  if (endsMenu && !canTakeOne(run.offers.slice(run.menuStart))) {
    const fallback = run.offers.splice(run.menuStart).find((offer) => offer.kind === "fallback");
    return fallback ? take(run, fallback, "") : onward(control);
  }
  if (!endsMenu && run.calls.at(-1)?.shared && !canTakeOne(run.offers)) return comeBack(run);
  if (endsMenu) run.menu = control.at;
  for (const routine of control.routine.station.includes) {
    if (run.ending === undefined) play(run, { routine, at: 0 }, guestIn(run, false));
  }
}

/** @type {(run: Run, control: Control, endsMenu: boolean, guest: Guest) => undefined} */
function stopGuest(run, control, endsMenu, guest) {
  if (guest.mayReachMenu) return;
  if (endsMenu) throw failedAt(control, "an included station cannot wait at a menu; offer choices with --> here");
  if (run.calls.length > guest.depth) {
    const { routine, at } = run.calls[run.calls.length - 1];
    const origin = { routine, line: routine.code[at - 1][1] };
    throw failedAt(origin, "a call in an included station must return in the same turn; end it with <-");
  }
}

/** @type {(run: Run, control: Control, op: IncludeOp) => void} */
function include(run, control, [, , process, target]) {
  const [host, calls, isShared] = [control.routine, run.calls, process === "menu"];
  /** @type {Point} */
  let point = { routine: host.station.routine, at: 0 };
  if (isShared) {
    point = find(run, targetOf(run, control, target), control);
    countJump(run, point, control);
    share(run, control, Boolean(point.mark) && point.routine === host);
  }
  const { parts, offers, menuStart } = run;
  [run.parts, run.offers] = [[], []];
  if (++run.guests > NESTING.most) throw failedAt(control, NESTING.exceededBy("this chain of +> steps"));
  const guest = guestIn(run, isShared);
  play(run, enter(point, guest), guest);
  // Only an option has to come back to where it was offered.
  for (const offer of run.offers) {
    if (offer.target !== undefined && (!isShared || offer.calls.length === guest.depth)) offer.calls = calls;
  }
  /** @type {<Item>(old: Item[], added: Item[]) => Item[]} */
  const joined = (old, added) => {
    if (process === "exclusive") return added;
    return process === "before" ? [...added, ...old] : [...old, ...added];
  };
  const isBoxed = run.parts.length && !isShared;
  const own = isBoxed && process === "before" ? withoutFirstParagraph(parts) : parts;
  run.parts = joined(own, isBoxed ? [{ kind: "include", classes: "", children: run.parts }] : run.parts);
  run.offers = joined(offers, run.offers);
  [run.menuStart, run.calls, run.guests] = [menuStart, calls, run.guests - 1];
}

/** @type {(parts: Run["parts"]) => Run["parts"]} */
function withoutFirstParagraph(parts) {
  const first = parts.findIndex((part) => plainText([part]));
  return parts.filter((part, at) => (first >= 0 && at > first) || !(isBox(part) && part.kind === "paragraph"));
}

/**
 * A menu that is reached again from one of its shared options takes the place of its earlier self.
 * @type {(run: Run, control: Control, within: boolean) => void}
 */
function share(run, control, within) {
  const [{ routine }, { calls }] = [control, run];
  const at = routine.code.findIndex((op, index) => index > control.at && op[0] === "wait") + 1;
  for (let depth = calls.length - 1; calls[depth]?.shared && !run.guests; depth--) {
    if (calls[depth].routine === routine && calls[depth].at === at) run.calls = calls.slice(0, depth);
  }
  push(run, { routine, at, last: run.last, shown: true, within, saved: [], shared: true }, control);
}

/** @type {(run: Run, frame: Frame, origin: Origin) => void} */
function push(run, frame, origin) {
  if (run.calls.length >= CALLS.most) throw failedAt(origin, `${CALLS.exceededBy("this game")}; end each call with <-`);
  run.calls = [...run.calls, frame];
}

/** @type {(run: Run) => Frame} */
function pop(run) {
  const frame = run.calls[run.calls.length - 1];
  run.calls = run.calls.slice(0, -1);
  return frame;
}

/** @type {(run: Run, point: Point, origin: Origin) => void} */
function countJump(run, point, origin) {
  if (run.madeLength > TURN_TEXT.most) throw failedAt(origin, TURN_TEXT.exceededBy("this turn"));
  if (run.jumps.push(point.routine.station) <= JUMPS.most) return;
  const names = [...new Set(run.jumps.slice(-51))];
  const loop = [...names.slice(0, 8), names.length <= 8 ? names[0] : "…"].join(" → ");
  const cure = "give a jump in it a check that ends it";
  throw failedAt(origin, `${JUMPS.exceededBy("this turn")}, in the loop ${loop}; ${cure}`);
}
