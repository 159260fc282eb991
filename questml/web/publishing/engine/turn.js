/** @import { Station } from "./quest.js" */
/** @import { Run } from "./run.js" */
/** @import { Leap, Offer } from "./steps.js" */
import { JUMPS, STRING_LENGTH, TURN_TEXT, TurnError } from "./faults.js";
import { guarded, runSteps } from "./steps.js";
import { lengthOf, nameKey, strip } from "./text.js";

/** @type {(leap: Leap, message: string) => TurnError} */
const failedAt = ({ chapter, line }, message) => new TurnError(message, chapter.data.path, line);

/**
 * The first half of a turn. It leaves the run on the threshold of the offer's target.
 * @type {(run: Run, offer: Offer, typed: string) => void}
 */
export function depart(run, offer, typed) {
  run.chapter = offer.chapter;
  if (offer.inputKey === undefined) runSteps(run, offer.setters);
  else if (lengthOf(typed) > STRING_LENGTH.most) throw failedAt(offer, STRING_LENGTH.exceededBy("the typed text"));
  else run.memory.set(offer.inputKey, strip(typed));
  run.countVisit();
  [run.place, run.last] = [lookUp(run, offer), run.place];
}

/**
 * The second half: visit the run's place.
 * @param {Run} run
 */
export function arrive(run) {
  for (;;) {
    if (run.place.resets) run.forget();
    const leap = runStation(run, run.place);
    if (!leap) break;
    run.countVisit();
    run.place = jump(run, leap, 0);
  }
  const key = nameKey(run.place.id);
  for (const holder of run.place.chapter.holders) {
    for (const include of holder === run.place ? [] : holder.includes) {
      const [, , , process = "after", patterns = []] = include;
      run.chapter = holder.chapter;
      const fires = patterns.some((each) => matches(each[3] ?? "", key) && guarded(run, each, () => true));
      if (fires && guarded(run, include, () => true)) runInclude(run, holder, process);
    }
  }
}

/** @type {(run: Run, station: Station) => Leap | undefined} */
function runStation(run, station) {
  run.chapter = station.chapter;
  return runSteps(run, station.steps);
}

/** @type {(pattern: string, key: string) => boolean} */
function matches(pattern, key) {
  const core = pattern.replace(/^\*+|\*+$/g, "");
  if (pattern.startsWith("*")) return pattern.endsWith("*") ? key.includes(core) : key.endsWith(core);
  return pattern.endsWith("*") ? key.startsWith(core) : key === core;
}

/** @type {(run: Run, holder: Station, process: string) => void} */
function runInclude(run, holder, process) {
  const { parts, offers, shownLength } = run;
  [run.parts, run.offers] = [[], []];
  for (let leap = runStation(run, holder); leap; ) {
    leap = runStation(run, jump(run, leap, shownLength));
  }
  /** @type {<Item>(own: Item[], added: Item[]) => Item[]} */
  const joined = (own, added) => {
    if (process === "exclusive") return added;
    return process === "before" ? [...added, ...own] : [...own, ...added];
  };
  run.parts = joined(parts, run.parts.length ? [{ kind: "include", classes: "", children: run.parts }] : []);
  run.offers = joined(offers, run.offers);
}

/** @type {(run: Run, leap: Leap, keptLength: number) => Station} */
function jump(run, leap, keptLength) {
  const station = lookUp(run, leap);
  [run.parts, run.offers] = [[], []];
  run.madeLength += run.shownLength - keptLength;
  run.shownLength = keptLength;
  if (run.madeLength > TURN_TEXT.most) throw failedAt(leap, TURN_TEXT.exceededBy("this turn"));
  if (run.jumps.push(station) <= JUMPS.most) return station;
  const names = [...new Set(run.jumps.slice(-51))];
  const loop = [...names.slice(0, 8), names.length <= 8 ? names[0] : "…"].join(" → ");
  throw failedAt(leap, `${JUMPS.exceededBy("this turn")}, in the loop ${loop}; give a jump in it a check that ends it`);
}

/** @type {(run: Run, leap: Leap) => Station} */
function lookUp(run, leap) {
  const { target, chapter } = leap;
  const back = chapter.meansBack(target);
  const station = back ? run.last : run.quest.resolve(target, chapter);
  if (station) return station;
  const noWayBack = "there is no station to go back to yet; name a station here instead";
  throw failedAt(leap, back ? noWayBack : chapter.whyMissing(target));
}
