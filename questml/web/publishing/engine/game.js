/** @import { Clock } from "./clock.js" */
/** @import { Quest, Station } from "./quest.js" */
/** @import { Offer } from "./offer.js" */
/** @import { SavedTurn } from "./story.js" */
/** @import { Checkpoint } from "./checkpoints.js" */
import { perform } from "./actions.js";
import { checkpointAfter, turnBetween } from "./checkpoints.js";
import { runningClock } from "./clock.js";
import { Dice } from "./dice.js";
import { TurnError } from "./faults.js";
import { Run } from "./run.js";
import { readSave, SaveError, saveText } from "./saves.js";
import { nameKey } from "./text.js";
import { playOn, resume, showScreen, take } from "./turn.js";

/**
 * One player's way through a quest. It is kept as the turns of its save, from which undo shows an earlier one again.
 * A game never changes: each method that moves gives a new one, or throws.
 */
export class Game {
  /**
   * @param {SavedTurn[]} turns
   * @param {Checkpoint} checkpoint that of the last turn
   * @param {Run} scene
   * @param {Clock} clock
   */
  constructor(turns, checkpoint, scene, clock) {
    this.turns = turns;
    this.checkpoint = checkpoint;
    this.scene = scene;
    this.clock = clock;
  }

  /** @type {(quest: Quest, dice: Dice, clock?: Clock) => Game} */
  static start(quest, dice, clock = runningClock(0)) {
    const run = beforeStart(quest, dice, clock);
    return finished([], checkpointAfter([], quest), run, {}, () => resume(run));
  }

  /**
   * `lost` counts the last turns of the save that no longer play.
   * @type {(quest: Quest, text: string, clockAt?: (seconds: number) => Clock) => {game: Game, lost: number, title: string}}
   */
  static load(quest, text, clockAt = runningClock) {
    const { title, turns, seconds } = readSave(text);
    const game = resumed(quest, turns, clockAt(seconds));
    if (!game) throw new SaveError("unplayable");
    return { game, lost: turns.length - game.turns.length, title };
  }

  /** @type {(offer: Offer, typed?: string, dice?: Dice) => Game} */
  move(offer, typed = "", dice = new Dice(this.scene.dice.state)) {
    const run = new Run(this.scene.quest, this.scene, dice, this.clock);
    const point = take(run, offer, typed);
    const move = { choice: offer.label, typed: typed || undefined };
    return finished(this.turns, this.checkpoint, run, move, () => playOn(run, point));
  }

  /** The game a move earlier, if there is one. The same move will roll the same again. */
  undo() {
    return resumed(this.scene.quest, this.turns.slice(0, -1), this.clock);
  }

  /**
   * What a screen shows. It runs on a copy of the position and of the dice.
   * @param {Station} station
   */
  screen(station) {
    const run = new Run(this.scene.quest, this.scene, new Dice(this.scene.dice.state), this.clock);
    showScreen(run, station);
    return run;
  }

  save() {
    return saveText({ title: this.scene.quest.story.about.title, seconds: this.clock()[0], turns: this.turns });
  }
}

/** @type {(quest: Quest, dice: Dice, clock: Clock) => Run} */
export function beforeStart(quest, dice, clock) {
  const place = quest.main.find("start");
  if (!place) throw new TurnError(quest.main.whyMissing("start"), quest.main.data.path, 1);
  const run = new Run(quest, { place, memory: new Map(), carried: [] }, dice, clock);
  perform(run, quest.declarations, 0);
  return run;
}

/**
 * Finish a turn whose run stands at its checkpoint, and note it for the save.
 * @type {(turns: SavedTurn[], before: Checkpoint, run: Run, move: Partial<SavedTurn>, play: () => void) => Game}
 */
function finished(turns, before, run, move, play) {
  const checkpoint = { memory: new Map(run.memory), carried: run.carried };
  const turn = { ...turnBetween(before, run), ...move };
  const thrown = run.rolls.length;
  play();
  if (run.rolls.length > thrown) turn.rolls = run.rolls.slice(thrown);
  return new Game([...turns, { ...turn, clock: run.moment, dice: `${run.dice.state}` }], checkpoint, run, run.clock);
}

/**
 * A held variable ends the turn as it began it, even in a station that resets.
 * @type {(run: Run, keys: string[]) => void}
 */
function resumeHolding(run, keys) {
  const values = keys.map((key) => run.memory.get(key));
  run.held = keys;
  resume(run);
  run.held = [];
  for (const [at, key] of keys.entries()) run.set(key, values[at]);
}

/**
 * The game at the latest of these turns that still plays.
 * @type {(quest: Quest, turns: SavedTurn[], clock: Clock, mendsBack?: boolean) => Game | undefined}
 */
function resumed(quest, turns, clock, mendsBack = true) {
  for (let count = turns.length; count > 0; count--) {
    const turn = turns[count - 1];
    const place = quest.at(turn.to);
    if (!place) continue;
    const kept = turns.slice(0, count);
    const latestPlace = () => (mendsBack ? resumed(quest, kept.slice(0, -1), clock, false)?.scene.place : place);
    const last = turn.from && (quest.at(turn.from) ?? latestPlace());
    const checkpoint = checkpointAfter(kept, quest);
    const dice = new Dice(BigInt(turn.dice), turn.rolls);
    const run = new Run(quest, { place, last, ...checkpoint }, dice, () => turn.clock ?? clock());
    try {
      resumeHolding(run, (turn.hold ?? []).map(nameKey));
      return new Game(kept, checkpoint, run, clock);
    } catch (error) {
      if (!(error instanceof TurnError)) throw error;
    }
  }
}
