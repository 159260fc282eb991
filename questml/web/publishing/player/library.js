/** @import { Chapter, Quest } from "../engine/quest.js" */
/** @import { MediaFile } from "../engine/story.js" */
import { Folder } from "../engine/paths.js";

const CSS_URL = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)]*?))\s*\)/gi;
// Other functions that fetch, and any whose name is hidden behind an escape.
const CSS_FETCH = /(?:url|src|image|image-set|\\[^(;]*)\(/gi;

/** The only place where a source becomes an address: a file that was published, or a URL that the author wrote. */
export class Library {
  /** @param {Quest} quest */
  constructor(quest) {
    this.quest = quest;
    this.folder = new Folder(quest.story.files);
  }

  /** @type {(source: string, chapter?: Chapter) => MediaFile | {kind: "url", url: string, tree?: never} | undefined} */
  find(source, chapter = this.quest.main) {
    if (this.quest.story.urls.some(([start, whole]) => (whole ? source === start : source.startsWith(start)))) {
      return { kind: "url", url: source.replace(/^\/\//, "https://") };
    }
    return this.folder.find(source, chapter.data.path, chapter.media);
  }

  /** @type {(source: string, chapter: Chapter) => string} */
  cssImage(source, chapter) {
    const url = this.find(source, chapter)?.url;
    // Brackets are escaped too, since a stray quote before it would turn the address inside out.
    const escaped = url?.replace(/["\\\n\r\f(]/g, (mark) => `\\${mark.charCodeAt(0).toString(16)} `);
    return escaped ? `url("${escaped}")` : "none";
  }

  /**
   * The author's CSS, able to fetch nothing but what `find` finds.
   * @type {(css: string, chapter: Chapter) => string}
   */
  safeCss(css, chapter) {
    let [safe, done] = ["", 0];
    for (const found of css.matchAll(CSS_URL)) {
      safe += css.slice(done, found.index).replace(CSS_FETCH, "none(");
      safe += this.cssImage((found[1] ?? found[2] ?? found[3]).trim(), chapter);
      done = found.index + found[0].length;
    }
    return safe + css.slice(done).replace(CSS_FETCH, "none(");
  }
}
