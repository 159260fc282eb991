// What the server and the page say to each other, and what the page and its frames do.

import type { Moment } from "../../publishing/engine/clock.js";
import type { Roll } from "../../publishing/engine/dice.js";
import type { Story } from "../../publishing/engine/story.js";

/** `file` is the `name` of a SourceFile. */
export type Line = { file: string; line: number };
type MaybeLine = { file?: string | null; line?: number | null };
export type SourceFile = { name: string; path: string; text: string };
export type Finding = MaybeLine & { message: string; severity?: string };
export type Way = { moves: string[]; rolls: number[]; screen?: string };
export type Failure = Finding & Way & { kind: string; details: string[] };
export type Fact = MaybeLine & { text: string; remark: string; changed: boolean };

/** The first has no move. */
export interface PlayedTurn {
  number: number;
  typed: string;
  label: string;
  rolls: Roll[];
  moment: Moment | null;
  station: string;
}

/** As it arrives, a file or a chapter of the story is null if it is as in the draft before. */
export interface DraftMessage {
  type: "draft";
  story: Story;
  /** The game's frame must be loaded anew when this changes. */
  policy: string;
  files: SourceFile[];
  chapters: { name: string; file: string }[];
  stations: (Line & { id: string })[];
}

/** It has only its note if the quest fails at its start. */
export interface GameMessage {
  type: "game";
  note: Finding | null;
  turns?: PlayedTurn[];
  at: number;
  /** The label of a move that has failed, and is tried again at the next save. */
  failed: string | null;
  been: string[];
  shown: Line[];
  facts: Record<string, Fact[]>;
}

export interface TestReport {
  refusal?: string;
  moves: number;
  failures: Failure[];
  warnings: Failure[];
  coverage: { percent: number };
  unreached: { items: Finding[]; lines: (Line & { whole: boolean })[]; stations: string[] };
}

export interface VerifyReport {
  refusal?: string;
  complete: boolean;
  states: number;
  failures: Failure[];
  notes: Finding[];
  unseen: Finding[];
  claims: Claim[];
}

/** An open one has a `reason`, and perhaps a `rule` that would settle it. */
export type Claim = MaybeLine & { text: string; status: "proved" | "broken" | "open"; reason?: string; rule?: string };

/** A part that is missing is still being worked out, unless the files are `unreadable`. */
export interface ProblemsMessage {
  type: "problems";
  files?: SourceFile[];
  unreadable?: Finding[];
  check?: Finding[];
  test?: TestReport;
  verify?: VerifyReport;
}

export type ServerMessage =
  | DraftMessage
  | GameMessage
  | ProblemsMessage
  | { type: "status"; text: string; busy: boolean }
  | (Line & { type: "line"; open: boolean });

export type PageMessage =
  | { type: "hello" | "play"; way?: Way }
  | { type: "choose"; number: number; typed: string; at: number }
  | { type: "step"; at: number }
  | { type: "sentence"; text: string; screen: string }
  | (Line & { type: "playFrom" | "cursor" })
  | { type: "keep" | "cancel" };

/** The frames are of the page's own origin, and each puts one of these on its window. */
export interface GameFrame {
  /** Without turns, it shows the title page. */
  show(story: Story, turns: PlayedTurn[], send: (message: PageMessage) => void): void;
}

export type MapView = { x: number; y: number; scale: number };
export interface MapFrame {
  view: MapView;
  start(view: MapView | undefined, onPick: (line: Line, isChapter: boolean) => void): void;
  mark(name: "here" | "been" | "unreached", stations: string[]): void;
  point(station: string): void;
}

declare global {
  interface Window {
    gameFrame?: GameFrame;
    mapFrame?: MapFrame;
  }
}
