// A translation in a published page, as translations.py writes it. model/translation.py says what each part means.

import type { Expression, Language } from "../engine/story.js";

export type Piece =
  | string
  | [kind: "say", text: Expression, poem: boolean]
  | [kind: "box", box: string, classes: Expression | null, attributes: Record<string, string>, content: Piece[]]
  | [kind: "if", check: Expression, then: Piece[], otherwise: Piece[]]
  | [kind: "plural", number: Expression, forms: Record<string, Piece[]>]
  | [kind: "picked", parts: [slot: string, content: Piece[]][]]
  | [kind: "outcome", slot: string, key: string, text: Expression | null]
  | [kind: "kept", slot: string];

export type Phrase = [texts: string[], holes: string[], pieces: Piece[]];
export type AcceptedWord = [word: string, test: string, translated: string, translatedTest: string];

export interface TranslationData {
  language: Language;
  /** The tag whose plural rules it follows, unless CLDR has none. */
  plurals: string | null;
  /** Whether enough is done to open the page in it, for a reader who prefers the language. */
  isReady: boolean;
  heading: string;
  passages: Record<string, Piece[]>;
  phrases: [key: string, phrases: Phrase[]][];
  inputs: string[];
  accepted: [station: string, key: string, words: AcceptedWord[]][];
  /** Each is by its kind, a space, and the source's words or a label's key. */
  names: [name: string, translated: string][];
}

/** The first is the quest's own language, which has no `data`. */
export type Translations = { tag: string; name: string; data?: TranslationData }[];
