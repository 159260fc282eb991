/** @import { Clock } from "./clock.js" */
/** @import { Quest, Station } from "./quest.js" */
/** @import { Offer } from "./offer.js" */
/** @import { Checkpoint } from "./saves/recording.js" */
/** @import { Entry } from "./run.js" */
/** @import { SavedTurn } from "./story.js" */
import { runningClock } from "./clock.js";
import { Dice } from "./dice.js";
import { TurnError } from "./faults.js";
import { Run } from "./run.js";
import { readSave, SaveError, saveText } from "./saves/format.js";
import { recorded } from "./saves/recording.js";
import { Restorer } from "./saves/restoring.js";
import { nameKey } from "./text.js";
import { playOn, resume, showScreen, take } from "./turn.js";

/** @typedef {{turns: SavedTurn[], checkpoint: Checkpoint, clock: Clock}} History */

/**
 * One player's way through a quest. It is kept as the turns of its save, from which undo shows an earlier one again.
 * A game never changes: each method that moves gives a new one, or throws.
 */
export class Game {
  /**
   * The game after one more turn, which ran from `entry` to `scene`.
   * @param {History} before
   * @param {Entry} entry
   * @param {Run} scene
   * @param {Partial<SavedTurn>} move
   */
  constructor({ turns, checkpoint, clock }, entry, scene, move) {
    const turn = recorded(checkpoint, entry, scene, move);
    const { was } = scene.quest.story;
    this.turns = [...turns, turns.length || !was ? turn : { ...turn, was }];
    /** @type {Checkpoint} */
    this.checkpoint = turn.stop ? scene : entry;
    this.scene = scene;
    this.clock = clock;
  }

  /** @type {(quest: Quest, dice: Dice, clock?: Clock) => Game} */
  static start(quest, dice, clock = runningClock(0)) {
    const run = beforeStart(quest, dice, clock);
    const entry = { ...run.entry(0), wasShown: false };
    resume(run, entry);
    return new Game({ turns: [], checkpoint: entry, clock }, entry, run, { rolls: run.rolls });
  }

  /**
   * Each turn is recorded anew, so that the game's save has today's names throughout. `lost` counts the last turns of
   * the save that no longer play.
   * @type {(quest: Quest, text: string, clockAt?: (seconds: number) => Clock) => {game: Game, lost: number, title: string}}
   */
  static load(quest, text, clockAt = runningClock) {
    const { title, turns, seconds } = readSave(text);
    const clock = clockAt(seconds);
    let { game, lost } = resumed(quest, turns, 0, clock);
    // If even the first menu is gone, the quest's start is all that is left to go back to.
    game ??= resumed(quest, [{ ...turns[0], stop: undefined }], 0, clock).game;
    if (!game) throw new SaveError("unplayable");
    return { game, lost, title };
  }

  /** @type {(offer: Offer, typed?: string, dice?: Dice) => Game} */
  move(offer, given = "", dice = new Dice(this.scene.dice.state)) {
    const typed = given && (this.scene.quest.translator?.understood(offer, given) ?? given);
    const run = new Run(this.scene.quest, this.scene, dice, this.clock);
    const point = take(run, offer, typed);
    const [entry, thrown] = [run.entry(point.at), run.rolls.length];
    playOn(run, point);
    return new Game(this, entry, run, { choice: offer.label, typed, rolls: run.rolls.slice(thrown) });
  }

  /** The game a move earlier, if there is one. The same move will roll the same again. */
  undo() {
    const { turns, scene, clock } = this;
    return turns.length > 1 ? resumed(scene.quest, turns.slice(0, -1), turns.length - 2, clock).game : undefined;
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
  return new Run(quest, { place, memory: quest.declared, carried: [] }, dice, clock);
}

/**
 * The game at the latest of these turns that still plays. So many of them are `kept` as they are, and not played.
 * @type {(quest: Quest, turns: SavedTurn[], kept: number, clock: Clock) => {game?: Game, lost: number}}
 */
function resumed(quest, turns, kept, clock) {
  const restorer = new Restorer(quest, turns[0].was?.map(nameKey) ?? [], clock);
  for (const keys of turns.slice(0, kept).flatMap((turn) => [turn, turn.stop ?? []].flat())) restorer.apply(keys);
  const checkpoint = { ...restorer.reached, memory: new Map(restorer.reached.memory) };
  /** @type {Game | undefined} */
  let game;
  let lost = 0;
  for (const turn of turns.slice(kept)) {
    const arrival = restorer.play(turn);
    lost = arrival ? 0 : lost + 1;
    if (!arrival) continue;
    const { entry, scene, hold } = arrival;
    const move = { choice: turn.choice, typed: turn.typed, rolls: scene.rolls, hold };
    game = new Game(game ?? { turns: turns.slice(0, kept), checkpoint, clock }, entry, scene, move);
  }
  return { game, lost };
}
