/** @import { Tidy } from "./evaluating.js" */
/** @import { Box, Medium, Part } from "./layout.js" */
/** @import { Chapter } from "./quest.js" */
/** @import { Run } from "./run.js" */
/** @import { Branch, Choice, Content, Expression, Include, Markup, Media, Pattern, Setter, Step } from "./story.js" */
import { holds, numberOf, textOf } from "./evaluating.js";
import { Fault, TurnError } from "./faults.js";
import { NO_SOURCE, plainText } from "./layout.js";
import { MAXIMUM, MINIMUM } from "./run.js";
import { collapse, collapsePoem, lengthOf, lower, nameKey, strip } from "./text.js";
import { checked, checkLength, LARGEST } from "./values.js";

/** @typedef {{target: string, chapter: Chapter, line: number}} Leap */
/**
 * @typedef {object} OfferFields
 * @property {string} label
 * @property {Part[]} content
 * @property {string} classes
 * @property {Setter[]} setters
 * @property {string | undefined} inputKey
 * @property {number[]} area
 * @property {boolean} inline
 * @typedef {Leap & OfferFields} Offer
 */

/**
 * What `action` gives, if the node's check lets it run. A fault becomes a TurnError at the node's line.
 * @template Result
 * @param {Run} run
 * @param {Step | Branch | Include | Pattern} node
 * @param {() => Result} action
 */
export function guarded(run, [, line, check], action) {
  try {
    return holds(run, check) ? action() : undefined;
  } catch (error) {
    throw error instanceof Fault ? new TurnError(error.message, run.chapter.data.path, error.line || line) : error;
  }
}

/**
 * Runs the steps in order, up to the first jump that fires.
 * @type {(run: Run, steps?: Step[]) => Leap | undefined}
 */
export function runSteps(run, steps = []) {
  for (const step of steps) {
    const leap = guarded(run, step, () => runStep(run, step));
    if (leap) return leap;
  }
}

/** @type {(run: Run, step: Step) => Leap | undefined} */
function runStep(run, step) {
  switch (step[0]) {
    case "jump":
      return { target: textOf(run, step[3]), chapter: run.chapter, line: step[1] };
    case "chain":
      return runSteps(run, step[3]?.find((branch) => guarded(run, branch, () => true))?.[3]);
    case "choice":
      run.offers.push(makeOffer(run, step, collapse, false));
      break;
    case "state":
    case "number":
    case "string":
      runSetter(run, step);
      break;
    default:
      run.parts.push(makePart(run, step, collapse));
  }
}

/**
 * A written name is a key already.
 * @type {(run: Run, name: Expression) => string}
 */
const keyOf = (run, name) => (typeof name === "string" ? name : run.made(nameKey(textOf(run, name))));

/** @type {(run: Run, setter: Setter) => void} */
function runSetter(run, [kind, , , name = "", value, ...bounds]) {
  const key = keyOf(run, name);
  if (kind === "state") {
    run.set(key, holds(run, value));
  } else if (kind === "string") {
    const text = textOf(run, value);
    checkLength(lengthOf(text));
    run.set(key, run.made(text));
  } else {
    const number = numberOf(run, value ?? 0);
    for (const [at, bound] of bounds.entries()) {
      if (bound === null || bound === undefined) continue;
      run.memory.set([MINIMUM, MAXIMUM][at] + key, Math.max(-LARGEST, Math.min(numberOf(run, bound), LARGEST)));
    }
    run.set(key, run.clamped(key, checked(number)));
  }
}

/** @type {(run: Run, template?: Expression | null, tidy?: Tidy) => string} */
const shownText = (run, template, tidy = collapse) => run.shown(textOf(run, template, tidy));

/** @type {(run: Run, choice: Choice, tidy: Tidy, inline: boolean) => Offer} */
function makeOffer(run, [, line, , template, label, setters = [], inputName, classNames, area = []], tidy, inline) {
  const { chapter } = run;
  const target = textOf(run, template);
  const inputKey = inputName ? keyOf(run, inputName) : undefined;
  const classes = shownText(run, classNames);
  const content = makeContent(run, label, tidy);
  const words = plainText([{ kind: "text", classes: "", children: content }]);
  const shownLabel = words || chapter.language.defaultLabel;
  if (!words) content.push(shownLabel);
  return { target, chapter, line, label: shownLabel, content, classes, setters, inputKey, area, inline };
}

/** @type {(run: Run, content: Content[] | undefined, tidy: Tidy) => Part[]} */
function makeContent(run, content = [], tidy) {
  return content.flatMap((node) => {
    if (typeof node === "string" || node[0] === "template") return shownText(run, node, tidy) || [];
    return holds(run, node[2]) ? makePart(run, node, tidy) : [];
  });
}

/** @type {(run: Run, node: Markup | Choice | Media, tidy: Tidy) => Box | Medium} */
function makePart(run, node, tidy) {
  switch (node[0]) {
    case "image":
    case "music":
    case "embed":
      return makeMedium(run, node);
    case "choice": {
      const offer = makeOffer(run, node, tidy, true);
      run.offers.push(offer);
      return { kind: "choice", classes: offer.classes, children: offer.content, offer };
    }
  }
  const [kind, , , content, classNames, attributes] = node;
  const classes = shownText(run, classNames);
  return { kind, classes, children: makeContent(run, content, kind === "poem" ? collapsePoem : tidy), attributes };
}

/** @type {(run: Run, media: Media) => Medium} */
function makeMedium(run, [kind, , , template, description, classNames, flags = []]) {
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
  return medium;
}
