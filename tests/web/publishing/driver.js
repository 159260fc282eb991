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
import { layOut, mediaIn, plainText, shownParts } from "../../../questml/web/publishing/engine/layout.js";
import { Quest } from "../../../questml/web/publishing/engine/quest.js";
import { SaveError } from "../../../questml/web/publishing/engine/saves/format.js";
import { caseless, lower, nameKey, strip, upper } from "../../../questml/web/publishing/engine/text.js";
import { TranslatedQuest } from "../../../questml/web/publishing/translating/translator.js";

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

/** Each line of words: its text, and the letters in each style. */
function linesOf(parts) {
  const lines = layOut(parts).filter(({ text, spans }) => text && !spans.some(({ item }) => item.kind === "table"));
  const words = (spans) => spans.map(({ item }) => (typeof item === "string" ? item : "")).join("");
  const inStyle = (spans, style) => spans.filter(({ boxes }) => boxes.some(({ kind }) => kind === style));
  return lines.map(({ spans }) => [
    words(spans),
    ...["emphasis", "strong", "display", "poem"].map((style) => words(inStyle(spans, style)).replaceAll(" ", "")),
  ]);
}

function shown(next) {
  game = next;
  return described(game.scene);
}

function described(scene) {
  const { place, parts, offers, choices, ending, rolls, memory } = scene;
  const variables = [...memory].filter(([name]) => !name.startsWith(" "));
  return {
    station: `${place}`,
    text: plainText(parts),
    choices: choices.map((offer) => ({ label: offer.label, input: offer.inputKey !== undefined })),
    ended: !choices.length,
    ending: ending ?? null,
    disabled: offers.filter((offer) => offer.kind === "greyed").map(({ label, hint }) => ({ label, hint })),
    order: offers.map((offer) => offer.kind),
    blocks: linesOf(shownParts(scene)),
    hidden: Object.fromEntries([...memory].filter(([name, value]) => name.startsWith(" own ") && value)),
    rolls,
    numbers: Object.fromEntries(variables.filter(([, value]) => typeof value === "number")),
    strings: Object.fromEntries(variables.filter(([, value]) => typeof value === "string")),
    states: variables.filter(([, value]) => value === true).map(([name]) => name),
    media: mediaIn(shownParts(scene)),
  };
}

const ACTIONS = {
  open(story) {
    quest = story.translations ? new TranslatedQuest(story) : new Quest(story);
  },
  speak: (tag) => quest.speak(tag),
  start(seed, rolls) {
    suppliedDice = rolls ? supplied(rolls) : undefined;
    return shown(Game.start(quest, suppliedDice ?? new Dice(BigInt(seed)), stoppedClock));
  },
  move(number, typed) {
    const offer = game.scene.choices[number - 1];
    if (!offer) throw new RangeError("there is no such choice");
    return shown(game.move(offer, typed, suppliedDice));
  },
  canMove: () => game.scene.choices.length > 0,
  undo: () => shown(game.undo()),
  screen(name) {
    const station = quest.screensIn(game.scene.place.chapter).find((each) => nameKey(each.screen) === nameKey(name));
    if (!station) throw new RangeError("there is no such screen");
    return described(game.screen(station));
  },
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
