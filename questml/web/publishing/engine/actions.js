// The operations that act on a run and go on in their routine, as in engine/actions.py.

/** @import { Part } from "./layout.js" */
/** @import { Offer } from "./offer.js" */
/** @import { Routine } from "./quest.js" */
/** @import { Run } from "./run.js" */
/** @import { ControlOp, Expression, OfferOp, SetOp, ShowOp, Value } from "./story.js" */
import { holds, numberOf, piecesOf, textOf, withValuesBoxed } from "./expressions/evaluating.js";
import { asNumber, checked, checkLength, LARGEST } from "./expressions/values.js";
import { Fault, TurnError, unknownOperation } from "./faults.js";
import { NO_SOURCE } from "./layout.js";
import { labelled } from "./offer.js";
import { MAXIMUM, MINIMUM } from "./run.js";
import { collapse, collapsePoem, lengthOf, lower, nameKey, strip } from "./text.js";

/** @typedef {{routine: Routine, line: number}} Origin */
/**
 * An operation that the engine carries out itself, and its index.
 * @typedef {Origin & {op: ControlOp, at: number}} Control
 */

/** @type {(origin: Origin, message: string) => TurnError} */
export const failedAt = ({ routine, line }, message) => new TurnError(message, routine.station.chapter.data.path, line);

/**
 * What `action` gives. A fault becomes a TurnError.
 * @type {<Result>(origin: Origin, action: () => Result) => Result}
 */
export function located(origin, action) {
  try {
    return action();
  } catch (error) {
    throw error instanceof Fault ? failedAt({ ...origin, line: error.line || origin.line }, error.message) : error;
  }
}

/**
 * Run the operations from an index on, up to the first that the engine must see to.
 * @type {(run: Run, routine: Routine, start: number) => Control}
 */
export function perform(run, routine, start) {
  run.routine = routine;
  for (let at = start; ; ) {
    const origin = { routine, line: routine.code[at][1] };
    const next = located(origin, () => act(run, routine, at));
    if (typeof next !== "number") return { ...origin, op: next, at };
    at = next;
  }
}

/**
 * Gives the next index, or the operation if it is the engine's.
 * @type {(run: Run, routine: Routine, at: number) => number | ControlOp}
 */
function act(run, routine, at) {
  const op = routine.code[at];
  switch (op[0]) {
    case "if":
      return op[3] !== undefined && holds(run, op[3]) ? at + 1 : op[2];
    case "say": {
      const tidy = op[3] ? collapsePoem : collapse;
      const pieces = piecesOf(run, op[2], tidy);
      run.shown(tidy(pieces.join("")));
      run.parts.push(withValuesBoxed(op[2], pieces));
      break;
    }
    case "show":
      show(run, op);
      break;
    case "open": {
      const [kind, classes, attributes] = [op[2], shownText(run, op[3]), op[4]];
      open(run, (children) => run.parts.push(...run.quest.closed(run, { kind, classes, children, attributes })));
      break;
    }
    case "close":
      close(run);
      break;
    case "state":
    case "number":
    case "string":
      store(run, op, keyIn(run, op[2]), workOut(run, op));
      break;
    case "offer":
      beginOffer(run, routine, op);
      break;
    case "menu":
      run.menuStart = run.offers.length;
      break;
    case "forget":
      run.forget();
      break;
    case "wait":
    case "go":
    case "call":
    case "return":
    case "include":
    case "end":
      return op;
    default:
      throw unknownOperation(op);
  }
  return at + 1;
}

/** @type {(run: Run, template?: Expression | null) => string} */
const shownText = (run, template) => run.shown(textOf(run, template, collapse));

/** @type {(run: Run, close: (content: Part[]) => void) => void} */
function open(run, close) {
  run.boxes.push({ partsBefore: run.parts, close });
  run.parts = [];
}

/** @param {Run} run */
function close(run) {
  const [box] = run.boxes.splice(-1);
  const content = run.parts.filter(Boolean);
  run.parts = box.partsBefore;
  box.close(content);
}

/** @type {(run: Run, op: ShowOp) => void} */
function show(run, [, , kind, template, description, classNames, flags = []]) {
  const address = strip(shownText(run, template));
  const source = lower(address) === NO_SOURCE ? NO_SOURCE : address;
  const classes = shownText(run, classNames);
  const text = shownText(run, description);
  const [carriesOn, loop, merge] = ["default", "loop", "merge"].map((flag) => flags.some((each) => each === flag));
  const medium = { kind, source, text, classes, chapter: run.chapter.name, loop, merge };
  if (carriesOn !== (source === NO_SOURCE)) {
    const others = run.carried.filter((each) => each.kind !== kind);
    run.carried = carriesOn ? [...others, medium].sort((one, other) => (one.kind < other.kind ? -1 : 1)) : others;
  }
  run.parts.push({ ...medium, text: run.quest.translator?.string(run, " medium", text) ?? text });
}

/** @type {(field?: Expression | null) => field is Expression} */
const isGiven = (field) => field !== null && field !== undefined;

/** @type {(run: Run, routine: Routine, op: OfferOp) => void} */
function beginOffer(run, routine, [, line, template, label, then, inputName, classNames, inline, area = [], special]) {
  const target = isGiven(template) ? textOf(run, template) : undefined;
  const inputKey = isGiven(inputName) ? keyIn(run, inputName) : undefined;
  const classes = shownText(run, classNames);
  const kind = special ?? "plain";
  const fields = { routine, line, target, goesOnAt: then ?? undefined, inputKey, classes, area };
  /** @param {Part[]} content */
  const finish = (content) => {
    /** @type {Offer} */
    const offer = { ...fields, ...labelled(routine, content), kind, calls: run.calls, inline: Boolean(inline) };
    run.offers.push(offer);
    if (!inline) return;
    run.parts.push({ kind: special ? "text" : "choice", classes, children: offer.content, offer });
  };
  if (!isGiven(label)) return open(run, finish);
  const pieces = piecesOf(run, label, collapse);
  const words = collapse(pieces.join(""));
  // One whose words never change does not count toward the scene's limit.
  if (special || isGiven(classNames) || [template, label, inputName].some(Array.isArray)) run.shown(words);
  finish(words ? [withValuesBoxed(label, pieces)] : []);
}

/** @type {(run: Run, name: Expression) => string} */
const keyIn = (run, name) => (typeof name === "string" ? name : run.made(nameKey(textOf(run, name))));

/** @type {(run: Run, op: SetOp) => Value} */
function workOut(run, [kind, , , value]) {
  if (kind === "state") return holds(run, value);
  if (kind === "number") return numberOf(run, value);
  const text = textOf(run, value);
  checkLength(lengthOf(text));
  return run.made(text);
}

/** @type {(run: Run, op: SetOp, key: string, value: Value) => void} */
function store(run, [kind, , , , ...bounds], key, value) {
  if (kind !== "number") return run.set(key, value);
  for (const [at, bound] of bounds.map((each) => (isGiven(each) ? numberOf(run, each) : undefined)).entries()) {
    if (bound !== undefined) run.memory.set([MINIMUM, MAXIMUM][at] + key, Math.max(-LARGEST, Math.min(bound, LARGEST)));
  }
  run.set(key, run.clamped(key, checked(asNumber(value))));
}

/**
 * Set the arguments of a call, once all are worked out. Gives the values that their names had.
 * @type {(run: Run, routine: Routine, setters: SetOp[]) => [string, Value][]}
 */
export function passArguments(run, routine, setters) {
  const given = setters.map((op) => {
    const origin = { routine, line: op[1] };
    return located(origin, () => ({ op, origin, key: keyIn(run, op[2]), value: workOut(run, op) }));
  });
  /** @type {[string, Value][]} */
  const saved = given.map(({ key }) => [key, run.memory.get(key)]);
  for (const { op, origin, key, value } of given) located(origin, () => store(run, op, key, value));
  return saved;
}
