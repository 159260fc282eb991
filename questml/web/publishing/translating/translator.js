// A quest whose language can be changed, and what its engine asks of the one that is chosen.

/** @import { Box, Medium, Part } from "../engine/layout.js" */
/** @import { Offer } from "../engine/offer.js" */
/** @import { Run } from "../engine/run.js" */
/** @import { Story } from "../engine/story.js" */
/** @import { Outcomes } from "./rendering.js" */
/** @import { AcceptedWord, TranslationData } from "./translation.js" */
import { Fault } from "../engine/faults.js";
import { isBox } from "../engine/layout.js";
import { Quest } from "../engine/quest.js";
import { asItWasTyped, COMPUTED_NAME, understoodAs } from "./phrases.js";
import { Renderer } from "./rendering.js";

const FAR = " far";
const ANYWHERE = " anywhere";

/** @type {(parts: Part[], outcomes: Outcomes) => Part[]} */
const withoutOutcomes = (parts, outcomes) =>
  parts.flatMap((part) => {
    if (!isBox(part) || part.offer) return part;
    const children = withoutOutcomes(part.children, outcomes);
    if (part.kind !== "outcome") return { ...part, children };
    outcomes.set(part.attributes?.name ?? "", children);
    return children;
  });

/** @type {(parts: Part[]) => Box[]} */
const choicesIn = (parts) =>
  parts.filter(isBox).flatMap((box) => (box.kind === "choice" ? box : choicesIn(box.children)));

/**
 * A translation that fails gives way to the source.
 * @type {<Result>(translate: () => Result, source: Result) => Result}
 */
function orSource(translate, source) {
  try {
    return translate();
  } catch (error) {
    if (error instanceof Fault) return source;
    throw error;
  }
}

export class Translator {
  /** @param {TranslationData} data */
  constructor(data) {
    this.data = data;
    this.phrases = new Map(data.phrases);
    this.names = new Map(data.names);
    this.allAccepted = data.accepted.flatMap(([, , words]) => words);
    this.plurals = data.plurals ? new Intl.PluralRules(data.plurals, { maximumFractionDigits: 20 }) : undefined;
  }

  /** @type {(run: Run, number: string, source: Part[], outcomes: Outcomes) => Part[]} */
  passage(run, number, source, outcomes) {
    const pieces = this.data.passages[number];
    const parts = pieces ? orSource(() => new Renderer(run, this).parts(pieces, outcomes), source) : source;
    const [before, after] = [source, parts].map(choicesIn);
    return before.length === after.length && before.every((box, at) => box === after[at]) ? parts : source;
  }

  /** @type {(run: Run, key: string, text: string) => string} */
  string(run, key, text) {
    return text && orSource(() => new Renderer(run, this).string(key, text), text);
  }

  /** @type {(kind: string, text: string) => string} */
  name(kind, text) {
    return this.names.get(`${kind} ${text}`) ?? text;
  }

  /**
   * For the images that carry on from earlier scenes.
   * @param {Medium[]} media
   */
  described(media) {
    return media.map((each) => ({ ...each, text: this.name("image", each.text) }));
  }

  /** @param {string} answer as `understood` gave it */
  inOwnWords(answer) {
    return asItWasTyped(this.allAccepted, answer);
  }

  /** @type {(offer: Offer, typed: string) => string} */
  understood({ routine, inputKey }, typed) {
    /** @type {(place: string, key?: string) => AcceptedWord[] | undefined} */
    const at = (place, key) => this.data.accepted.find((row) => row[0] === place && row[1] === key)?.[2];
    const nearby = at(`${routine.station}`, inputKey);
    const rows = [nearby, at(nearby ? FAR : ANYWHERE, inputKey), at(ANYWHERE, COMPUTED_NAME)];
    return understoodAs(
      rows.flatMap((words) => words ?? []),
      typed,
    );
  }
}

export class TranslatedQuest extends Quest {
  /** @param {Story} story */
  constructor(story) {
    super(story);
    this.original = story;
    this.translations = story.translations ?? [];
    this.screenNames = new Map(this.chapters.flatMap((each) => each.screens).map((each) => [each, each.screen]));
    this.tag = this.translations[0].tag;
  }

  /**
   * Turns that are played from now on are in this language. Whatever a check can see stays in the quest's own.
   * @param {string} tag
   */
  speak(tag) {
    const { original } = this;
    const data = this.translations.find((each) => each.tag === tag)?.data;
    const translator = data && new Translator(data);
    /** @type {(kind: string, text: string) => string} */
    const named = (kind, text) => translator?.name(kind, text) ?? text;
    this.tag = tag;
    this.translator = translator;
    /** @type {Story} */
    const story = {
      ...original,
      heading: data?.heading ?? original.heading,
      about: { ...original.about, intro: named("intro", original.about.intro) },
      achievements: original.achievements.map(([keys, text]) => [keys, named("achievement", text)]),
    };
    this.story = story;
    for (const chapter of this.chapters) {
      const own = original.languages[chapter.data.language];
      const { words, defaultLabel } = data?.language ?? own;
      chapter.language = { ...own, words, defaultLabel };
    }
    for (const [station, name] of this.screenNames) station.screen = named("screen", name);
  }

  /** @type {(run: Run, box: Box) => Part[]} */
  closed(run, box) {
    if (box.kind !== "passage") return [box];
    const outcomes = new Map();
    const source = withoutOutcomes(box.children, outcomes);
    return this.translator?.passage(run, box.attributes?.name ?? "", source, outcomes) ?? source;
  }
}
