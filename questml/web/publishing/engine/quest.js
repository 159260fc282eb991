/** @import { ChapterData, Language, Operation, StationData, Story } from "./story.js" */
import { Folder, namesIn } from "./paths.js";
import { limitCaseTo, nameKey, strip } from "./text.js";

/**
 * The operations of a station, or those that decide whether one of its includes fires.
 * @typedef {{station: Station, code: Operation[], body: number}} Routine
 */
/**
 * An index in a routine. Where a target leads is the start of a station, or a mark in it.
 * @typedef {{routine: Routine, at: number, isMark?: boolean}} Point
 */

export class Station {
  /**
   * @param {Chapter} chapter
   * @param {StationData} data
   */
  constructor(chapter, [id, code, includeList, body = 0]) {
    this.chapter = chapter;
    this.id = id;
    this.includeList = includeList ?? 0;
    /** @type {Routine} */
    this.routine = { station: this, code, body };
  }

  /** @returns {Routine[]} */
  get includes() {
    return this.chapter.data.includeLists[this.includeList].map((number) => this.chapter.includes[number]);
  }

  /** @returns {[string, string]} */
  get place() {
    return [this.chapter.name, this.id];
  }

  toString() {
    return this.chapter.name ? this.place.join(":") : this.id;
  }
}

export class Chapter {
  /**
   * @param {ChapterData} data
   * @param {Language} language
   */
  constructor(data, language) {
    this.data = data;
    this.language = language;
    this.name = data.name;
    this.chapters = new Map(data.chapters);
    this.media = new Map(data.media);
    const stations = data.stations.map((each) => new Station(this, each));
    /** @type {Routine[]} */
    this.includes = data.includes.map(([holder, code]) => ({ station: stations[holder], code, body: 0 }));
    stations.reverse();
    this.byId = new Map(stations.map((station) => [station.id, station]));
    this.byKey = new Map(stations.map((station) => [nameKey(station.id), station]));
  }

  /** @param {string} id */
  find(id) {
    return this.byId.get(id) ?? this.byKey.get(nameKey(id));
  }

  /** @param {string} target */
  meansBack(target) {
    return strip(target) === "back" || (nameKey(target) === "back" && !this.find(target));
  }

  /** @param {string} target */
  whyMissing(target) {
    return new Map(this.data.missing).get(target) ?? `there is no station "${target.slice(0, 200)}"`;
  }
}

export class Quest {
  /** @param {Story} story */
  constructor(story) {
    limitCaseTo(story.cased);
    this.story = story;
    this.chapters = story.chapters.map((data) => new Chapter(data, story.languages[data.language]));
    this.main = this.chapters[0];
    this.folder = new Folder(this.chapters.map((chapter) => [chapter.data.path, chapter]));
    this.stem = this.main.data.path.replace(/^.*\/|(?!^)\.((ql|qml|xml|plot|gamebook)\.txt|[^./]+)$/gi, "");
  }

  /**
   * The chapter that a place names.
   * @param {string} name
   */
  chapter(name) {
    return this.chapters.find((chapter) => chapter.name === name) ?? this.findChapter(name, this.main);
  }

  /** @param {[string, string]} place */
  at([chapter, id]) {
    return this.chapter(chapter)?.find(id);
  }

  /** @type {(reference: string, asker: Chapter) => Chapter | undefined} */
  findChapter(reference, asker) {
    if (nameKey(reference) === nameKey(this.pathFrom(asker, this.main))) return this.main;
    const extensions = [".ql", ".qml", ".xml", ".ql.txt", ".qml.txt", ".xml.txt"];
    return this.folder.find(reference, asker.data.path, asker.chapters, extensions);
  }

  /**
   * Where an id or a `file:id` leads.
   * @type {(target: string, asker: Chapter) => Station | undefined}
   */
  resolve(target, asker) {
    const colon = target.indexOf(":");
    const reference = colon > 0 ? strip(target.slice(0, colon)) : "";
    const chapter = () => (reference ? this.findChapter(reference, asker) : undefined);
    return asker.find(target) ?? chapter()?.find(target.slice(colon + 1));
  }

  /**
   * Where a target other than `back` leads.
   * @type {(target: string, asker: Routine) => Point | undefined}
   */
  point(target, asker) {
    const station = this.resolve(target, asker.station.chapter);
    return station && { routine: station.routine, at: 0 };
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
