// The data in a published page, as story.py writes it. A list leaves out the empty fields at its end.

/** Undefined is an unset name. */
export type Value = number | string | boolean | undefined;

/** A literal, or what a node does followed by its operands. */
export type Expression = number | string | boolean | [string, ...Expression[]];
type Maybe = Expression | null;
type Op<Kind, Fields extends unknown[] = []> = [kind: Kind, line: number, ...Fields];
type Flag = true | null;

// The operations of core/operations.py. A name that is written out is given as its key.
export type SetOp = Op<"state" | "number" | "string", [name: Expression, value: Expression, min?: Maybe, max?: Maybe]>;
export type ShowOp = Op<
  "show",
  [kind: string, source: Expression, text?: Maybe, classes?: Maybe, flags?: ("default" | "loop" | "merge")[]]
>;
export type OfferOp = Op<
  "offer",
  [
    target?: Maybe,
    label?: Maybe,
    then?: number | null,
    inputName?: Maybe,
    classes?: Maybe,
    inline?: Flag,
    area?: number[],
    kind?: "greyed" | "fallback",
  ]
>;
export type CallOp = Op<"call", [target: Expression, arguments?: SetOp[]]>;
export type IncludeOp = Op<"include", [process: string, target?: Expression]>;
export type ControlOp =
  | Op<"wait", [endsMenu?: true]>
  | Op<"go", [target?: Maybe, keepsScene?: true]>
  | CallOp
  | Op<"return", [target?: Expression]>
  | IncludeOp
  | Op<"end", [title: Expression]>;
export type Operation =
  | Op<"say", [text: Expression, poem?: true]>
  | ShowOp
  | Op<"open", [kind: string, classes?: Maybe, attributes?: Record<string, string>]>
  | Op<"close">
  | SetOp
  | Op<"forget">
  | Op<"if", [otherwise: number, check?: Expression]>
  | OfferOp
  | Op<"menu">
  | ControlOp;

/** `includeList` is an index of `ChapterData.includeLists`. A guest starts at `body`. */
export type StationData = [
  id: string,
  code: Operation[],
  includeList?: number | null,
  body?: number | null,
  more?: {
    marks?: [key: string, at: number][];
    screen?: string;
    /** The keys of its former ids. */
    was?: string[];
    /** The rest is what saves call things: see core/point_names.py. These are options, marks and calls. */
    points?: [at: number, name: string][];
    menus?: MenuData[];
    renamed?: [former: string, today: string][];
  },
];
export type MenuData = [start: number, wait: number, names: string[]];

/** `code` is the language's tag, and `direction` that of its script. */
export type Words = typeof import("../../../languages/en.json")["words"] & { code: string; direction: string };
/** See language.py. */
export interface Language {
  defaultLabel: string;
  weekdays: string[];
  list: Record<string, string>;
  ordinals: [patterns: string[], table: string, period: number];
  words: Words;
}

export interface ChapterData {
  name: string;
  /** From the root, with its extension. */
  path: string;
  title: string;
  /** A key of `Story.languages`. */
  language: string;
  /** Null if the author left the look to us. */
  style: Record<string, string> | null;
  /** Whether its classes set colours, which are then meant for a light page. */
  hasColours: boolean;
  classes: [key: string, inherits: string[], css: Expression][];
  stations: StationData[];
  /** The routines that decide whether an include fires. `holder` is an index of `stations`, or of the first chapter's. */
  includes: [holder: number, code: Operation[], inMain?: true][];
  /** Those that may fire at a station, as indices of `includes`. The first list is empty. */
  includeLists: number[][];
  /** The path that each known reference to a chapter, or to a medium, leads to. */
  chapters: [reference: string, path: string][];
  media: [reference: string, path: string][];
  /** The message for each known target that leads nowhere. */
  missing: [target: string, message: string][];
}

/** An embedded document: text, or an element's tag, attributes and children. */
export type Tree = string | [string, Record<string, string>, ...Tree[]];

export interface MediaFile {
  kind: "image" | "audio" | "video" | "document" | "download";
  url?: string;
  tree?: Tree;
}

export interface Story {
  /** Tells this quest's saves from those of others on the same site. */
  id: string;
  /** Then its address must tell them apart too. */
  untitled: boolean;
  /** The title, or the file's name if there is none. */
  heading: string;
  about: Record<"title" | "author" | "intro" | "date" | "email" | "homepage" | "cover", string>;
  debug: boolean;
  /** Whether readers can leave notes. */
  beta: boolean;
  hasMusic: boolean;
  /** The characters whose case Python changes, as the inside of a character class. */
  cased: string;
  /** The memory with which a game begins. */
  declared: [key: string, value: Value][];
  /** The keys of renamed variables. */
  renames: [former: string, today: string][];
  /** What a save's first turn has under this name. */
  was: string[] | null;
  /** `keys` are the state's name and its former ones. */
  achievements: [keys: string[], text: string][];
  /** What declarations call their names for players. */
  labels: [key: string, label: string][];
  /** Those that its chapters are in, by name. */
  languages: Record<string, Language>;
  translations?: import("../translating/translation.js").Translations;
  chapters: ChapterData[];
  files: [path: string, file: MediaFile][];
  /** The URLs that the author wrote; of a computed one, the written start. */
  urls: [start: string, whole: boolean][];
}

/** Where a turn starts or stops, or a call in progress, as docs/reference/saves.md describes them. */
export interface SavedPosition {
  to: [string, string];
  from?: [string, string];
  at?: string;
  menu?: string[];
  shown?: boolean;
  within?: boolean;
  set?: [string, Value | null][];
  min?: [string, Value | null][];
  max?: [string, Value | null][];
  visits?: [string, string, number][];
  media?: import("./layout.js").Medium[];
  own?: [string, string, string, number][];
  calls?: SavedPosition[];
}

export interface SavedTurn extends SavedPosition {
  choice?: string;
  typed?: string;
  stop?: SavedPosition;
  was?: string[];
  rolls?: import("./dice.js").Roll[];
  clock?: import("./clock.js").Moment;
  hold?: string[];
  dice: string;
}
