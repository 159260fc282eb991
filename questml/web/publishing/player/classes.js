/** @import { Library } from "./library.js" */
import { Dice } from "../engine/dice.js";
import { textOf } from "../engine/expressions/evaluating.js";
import { Fault } from "../engine/faults.js";
import { Run } from "../engine/run.js";
import { nameKey } from "../engine/text.js";

// The browsers that QML was made for took a bare number for pixels.
const BARE_LENGTH =
  /((?:^|;)\s*(?:(?:[a-z]+-)?(?:left|top|right|bottom|width)|height|margin|padding|font-size)\s*:\s*-?[\d.]+)(?=\s*(?:;|$))/gi;
const BLOCK_PROPERTIES = ["width", "height", "text-align", "text-indent", "margin-top", "margin-bottom"];

/** The quest's classes as they are in one scene. */
export class Classes {
  /**
   * @param {Run} scene
   * @param {Library} library
   */
  constructor(scene, library) {
    this.scene = scene;
    this.library = library;
    const chapters = [scene.quest.main, scene.place.chapter];
    this.defined = new Map(
      chapters.flatMap((chapter) =>
        chapter.data.classes.map(([key, inherits, css]) => [key, { inherits, css, chapter }]),
      ),
    );
    /** @type {Map<string, string>} */
    this.workedOut = new Map();
  }

  /**
   * Style an element by the named classes, or if there are none by its default class.
   * @type {<Styled extends HTMLElement>(element: Styled, names: string, standard?: string) => Styled}
   */
  apply(element, names, standard = "") {
    const keys = nameKey(names || standard).split(" ");
    const css = keys.flatMap((key) => this.lineage(key)).map((key) => this.cssOf(key));
    if (!css.length) return element;
    const { style } = element;
    style.cssText = css.join(";");
    // These do nothing to words in a line, so the author means a block.
    const isBlock = element.matches(".text") && BLOCK_PROPERTIES.some((name) => style.getPropertyValue(name));
    if (isBlock) style.display ||= "block";
    return element;
  }

  /**
   * From the class that counts least to the class itself, each once.
   * @param {string} key
   */
  lineage(key) {
    const found = new Set();
    for (const waiting = [key]; waiting.length; ) {
      const name = waiting.pop() ?? "";
      const inherits = found.has(name) ? undefined : this.defined.get(name)?.inherits;
      if (!inherits) continue;
      found.add(name);
      waiting.push(...inherits);
    }
    return [...found].reverse();
  }

  /** @param {string} key */
  cssOf(key) {
    if (!this.workedOut.has(key)) {
      const { scene } = this;
      const { css, chapter = scene.quest.main } = this.defined.get(key) ?? {};
      this.workedOut.set(key, "");
      try {
        // The dice are its own, so a style never changes the game.
        const text = textOf(new Run(scene.quest, scene, new Dice(0n), scene.clock), css);
        this.workedOut.set(key, this.library.safeCss(text.replace(BARE_LENGTH, "$1px"), chapter));
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
      }
    }
    return this.workedOut.get(key);
  }
}
