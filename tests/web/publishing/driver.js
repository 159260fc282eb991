// Plays the page's engine in node: a line of JSON in, a line of JSON out.

import { Dice } from "../../../questml/web/publishing/engine/dice.js";
import {
  CALLS,
  JUMPS,
  NESTING,
  SCENE_LENGTH,
  STRING_LENGTH,
  TURN_TEXT,
  TurnError,
} from "../../../questml/web/publishing/engine/faults.js";
import { Game } from "../../../questml/web/publishing/engine/game.js";
import { mediaIn, plainText, shownParts } from "../../../questml/web/publishing/engine/layout.js";
import { Quest } from "../../../questml/web/publishing/engine/quest.js";
import { SaveError } from "../../../questml/web/publishing/engine/saves.js";
import { caseless, lower, nameKey, strip, upper } from "../../../questml/web/publishing/engine/text.js";

const stoppedClock = () => [0, "12:00:00", 0];
let quest;
let game;
let suppliedDice;

function supplied(results) {
  const roll = (low, high) => {
    if (!(low <= results[0] && results[0] <= high)) throw new RangeError("the rolls do not fit");
    return results.shift();
  };
  return { state: 0n, roll };
}

function shown(next) {
  game = next;
  const { place, parts, offers, choices, ending, rolls, memory } = game.scene;
  const variables = [...memory].filter(([name]) => !name.startsWith(" "));
  return {
    station: `${place}`,
    text: plainText(parts),
    choices: choices.map((offer) => ({ label: offer.label, input: offer.inputKey !== undefined })),
    ended: !choices.length,
    ending: ending ?? null,
    greyed: offers.filter((offer) => offer.kind === "greyed").map((offer) => offer.label),
    rolls,
    numbers: Object.fromEntries(variables.filter(([, value]) => typeof value === "number")),
    strings: Object.fromEntries(variables.filter(([, value]) => typeof value === "string")),
    states: variables.filter(([, value]) => value === true).map(([name]) => name),
    media: mediaIn(shownParts(game.scene)),
  };
}

const ACTIONS = {
  open(story) {
    quest = new Quest(story);
  },
  start(seed, rolls) {
    suppliedDice = rolls ? supplied(rolls) : undefined;
    return shown(Game.start(quest, suppliedDice ?? new Dice(BigInt(seed)), stoppedClock));
  },
  move(number, typed) {
    const offer = game.scene.choices[number - 1];
    if (!offer) throw new RangeError("there is no such choice");
    return shown(game.move(offer, typed, suppliedDice));
  },
  undo: () => shown(game.undo()),
  save: () => game.save(),
  load: (text) => shown(Game.load(quest, text, () => stoppedClock).game),
  limits: () => [CALLS, JUMPS, NESTING, SCENE_LENGTH, STRING_LENGTH, TURN_TEXT].map((each) => each.exceededBy("it")),
  texts: (texts) => texts.map((text) => [lower, upper, caseless, nameKey, strip].map((change) => change(text))),
};

function answer([action, ...values]) {
  try {
    return ACTIONS[action](...values) ?? null;
  } catch (error) {
    if (error instanceof TurnError) return { error: { message: error.message, file: error.file, line: error.line } };
    if (error instanceof SaveError || error instanceof RangeError) return { refused: error.message };
    return { crashed: error.stack };
  }
}

const readline = await import("node:readline");
for await (const request of readline.createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answer(JSON.parse(request))));
}
