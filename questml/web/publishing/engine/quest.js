/** @import { Translator } from "../translating/translator.js" */
/** @import { Box, Part } from "./layout.js" */
/** @import { Run } from "./run.js" */
/** @import { ChapterData, Language, Operation, StationData, Story } from "./story.js" */
import { Folder, namesIn } from "./paths.js";
import { limitCaseTo, nameKey, strip } from "./text.js";

/**
 * The operations of a station, or those that decide whether one of its includes fires.
 * @typedef {{station: Station, code: Operation[], body: number}} Routine
 */
/**
 * An index in a routine. Where a target leads is the start of a station, or a mark in it, with its key.
 * @typedef {{routine: Routine, at: number, mark?: string}} Point
 */

export class Station {
  /**
   * @param {Chapter} chapter
   * @param {StationData} data
   */
  constructor(chapter, [id, code, includeList, body, more = {}]) {
    this.chapter = chapter;
    this.id = id;
    this.includeList = includeList ?? 0;
    this.marks = new Map(more.marks);
    this.screen = more.screen ?? "";
    this.was = more.was ?? [];
    this.points = new Map(more.points);
    this.menus = more.menus ?? [];
    this.renamed = new Map(more.renamed);
    /** @type {Routine} */
    this.routine = { station: this, code, body: body ?? 0 };
  }

  /** @returns {Routine[]} */
  get includes() {
    return this.chapter.data.includeLists[this.includeList].map((number) => this.chapter.includes[number]);
  }

  /**
   * The menu that starts or ends at this index.
   * @param {number} [at]
   */
  menuAt(at) {
    return this.menus.find(([start, wait]) => at === start || at === wait);
  }

  /** @type {(name: string) => Point | undefined} */
  mark(name) {
    const at = this.marks.get(nameKey(name));
    return at === undefined ? at : { routine: this.routine, at, mark: nameKey(name) };
  }

  /** @returns {[string, string]} */
  get place() {
    return [this.chapter.name, this.id];
  }

  /** @param {string} target */
  meansBack(target) {
    return strip(target) === "back" || (nameKey(target) === "back" && !this.chapter.find(target) && !this.mark(target));
  }

  toString() {
    return this.chapter.name ? this.place.join(":") : this.id;
  }
}

export class Chapter {
  /**
   * @param {ChapterData} data
   * @param {Language} language
   * @param {Chapter} [main] the first chapter, if this is another
   */
  constructor(data, language, main) {
    this.data = data;
    this.language = language;
    this.name = data.name;
    this.chapters = new Map(data.chapters);
    this.media = new Map(data.media);
    const stations = data.stations.map((each) => new Station(this, each));
    /** @type {Station[]} */
    this.stations = [...stations];
    /** @type {Routine[]} */
    this.includes = data.includes.map(([holder, code, inMain]) => {
      return { station: ((inMain && main) || this).stations[holder], code, body: 0 };
    });
    this.screens = stations.filter(({ screen }) => screen);
    stations.reverse();
    this.byId = new Map(stations.map((station) => [station.id, station]));
    this.byKey = new Map(stations.map((station) => [nameKey(station.id), station]));
    this.byFormerKey = new Map(stations.flatMap((station) => station.was.map((key) => [key, station])));
  }

  /** @param {string} id */
  find(id) {
    return this.byId.get(id) ?? this.byKey.get(nameKey(id));
  }

  /**
   * The station with this id, or else the mark that `station.mark` means.
   * @type {(target: string) => Point | undefined}
   */
  point(target) {
    const [station, dot] = [this.find(target), target.lastIndexOf(".")];
    if (station) return { routine: station.routine, at: 0 };
    return dot > 0 ? this.find(strip(target.slice(0, dot)))?.mark(target.slice(dot + 1)) : undefined;
  }

  /** @param {string} target */
  whyMissing(target) {
    return new Map(this.data.missing).get(target) ?? `there is no station "${target.slice(0, 200)}"`;
  }
}

export class Quest {
  /** @type {Translator | undefined} */
  translator;

  /** @param {Story} story */
  constructor(story) {
    limitCaseTo(story.cased);
    this.story = story;
    /** @type {Chapter[]} */
    this.chapters = [];
    for (const data of story.chapters) {
      this.chapters.push(new Chapter(data, story.languages[data.language], this.chapters[0]));
    }
    this.main = this.chapters[0];
    /** The asker of what is written outside all stations, such as a style. */
    this.outside = new Station(this.main, ["", []]).routine;
    this.declared = new Map(story.declared);
    this.folder = new Folder(this.chapters.map((chapter) => [chapter.data.path, chapter]));
    this.stem = this.main.data.path.replace(/^.*\/|(?!^)\.((ql|qml|xml|plot|gamebook)\.txt|[^./]+)$/gi, "");
  }

  /**
   * What a box shows once it is filled.
   * @type {(run: Run, box: Box) => Part[]}
   */
  closed(_run, box) {
    return [box];
  }

  /**
   * The chapter that a place names.
   * @param {string} name
   */
  chapter(name) {
    return this.chapters.find((chapter) => chapter.name === name) ?? this.findChapter(name, this.main);
  }

  /**
   * The station that a save means.
   * @param {[string, string]} place
   */
  at([name, id]) {
    const chapter = this.chapter(name);
    return chapter?.find(id) ?? chapter?.byFormerKey.get(nameKey(id));
  }

  /** @type {(reference: string, asker: Chapter) => Chapter | undefined} */
  findChapter(reference, asker) {
    if (nameKey(reference) === nameKey(this.pathFrom(asker, this.main))) return this.main;
    const extensions = [".ql", ".qml", ".xml", ".ql.txt", ".qml.txt", ".xml.txt"];
    return this.folder.find(reference, asker.data.path, asker.chapters, extensions);
  }

  /**
   * Where a target other than `back` leads.
   * @type {(target: string, asker: Routine) => Point | undefined}
   */
  point(target, { station }) {
    const colon = target.indexOf(":");
    const reference = colon > 0 ? strip(target.slice(0, colon)) : "";
    const chapter = () => (reference ? this.findChapter(reference, station.chapter) : undefined);
    return station.mark(target) ?? station.chapter.point(target) ?? chapter()?.point(target.slice(colon + 1));
  }

  /**
   * All screens. Of two with one name, the first chapter's counts, and then this one's.
   * @param {Chapter} chapter
   */
  screensIn(chapter) {
    const all = [this.main, chapter, ...this.chapters].flatMap((each) => each.screens);
    return all.filter(({ screen }, at) => at === all.findIndex((each) => nameKey(each.screen) === nameKey(screen)));
  }

  /**
   * How `asker` would write a target that leads to the station.
   * @type {(station: Station, asker: Chapter) => string}
   */
  targetFor({ chapter, id }, asker) {
    return chapter === asker ? id : `${this.pathFrom(asker, chapter)}:${id}`;
  }

  /** @type {(asker: Chapter, chapter: Chapter) => string} */
  pathFrom(asker, chapter) {
    const [from, to] = [asker, chapter].map((each) => namesIn(`quest/${each.name || this.stem}`));
    from.pop();
    let shared = 0;
    while (shared < from.length && from[shared] === to[shared]) shared++;
    return [...from.slice(shared).fill(".."), ...to.slice(shared)].join("/") || ".";
  }
}
