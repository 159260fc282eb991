/** @import { Box, Medium, Part } from "../engine/layout.js" */
/** @import { Offer } from "../engine/offer.js" */
/** @import { Classes } from "./classes.js" */
/** @import { Words } from "../engine/story.js" */
import { isBox, layOut, layOutContent, shownParts } from "../engine/layout.js";
import { button, field, linkTo, make } from "./dom.js";
import { fill } from "./flow.js";
import { addImageMap, mediumElement } from "./media.js";

/** @type {Record<string, string>} */
const TAGS = { emphasis: "em", strong: "strong", include: "div" };

/** One scene as elements. */
export class SceneView {
  /** @type {HTMLImageElement[]} */
  images = [];
  /** @type {Map<HTMLElement, Offer>} */
  inlineChoices = new Map();

  /**
   * @param {Classes} classes
   * @param {Words} words
   * @param {(offer: Offer, typed?: string) => void} take
   */
  constructor(classes, words, take) {
    this.classes = classes;
    this.words = words;
    this.take = take;
  }

  /** A new element each time, so that a screen reader notices that the focus has moved. */
  article() {
    const article = make("article", { tabindex: "-1", lang: this.words.code }, ...this.elements());
    // A button cannot break across lines with its sentence. So the words take clicks, and a button before them the rest.
    for (const [words, offer] of this.inlineChoices) {
      words.addEventListener("click", () => this.take(offer));
      words.before(button("", () => this.take(offer), { class: "unseen", "aria-label": offer.label }));
    }
    for (const link of article.querySelectorAll(".choice a")) link.removeAttribute("href");
    return article;
  }

  elements() {
    const { scene } = this.classes;
    const text = fill(make("div", { class: "scene" }), layOut(shownParts(scene)), this, true);
    const image = this.images.find((each) => each.matches(".block")) ?? this.images[0];
    const mapped = scene.choices.filter((offer) => offer.area.length);
    if (image && mapped.length) addImageMap(image, mapped, this.take);
    if (!scene.choices.length) return [text, make("p", { class: "end" }, this.words.end)];
    // There is no room in a sentence to type in.
    const listed = scene.choices.filter((offer) => !offer.inline || offer.inputKey !== undefined);
    const list = make("ul", { class: "choices" });
    for (const offer of listed)
      list.append(this.classes.apply(make("li", {}, this.control(offer)), offer.classes, "qmlChoice"));
    return listed.length ? [text, list] : [text];
  }

  /** @param {Offer} offer */
  control(offer) {
    if (offer.inputKey !== undefined) {
      return field(this.filled(make("span"), offer.content), this.words.ok, (typed) => this.take(offer, typed));
    }
    const element = button("", () => this.take(offer), { class: "choice" });
    return this.classes.apply(this.filled(element, offer.content), "qmlLink");
  }

  /** @param {Offer} offer */
  inlineChoice(offer) {
    const words = make("span", { class: "choice", "aria-hidden": "true" });
    this.inlineChoices.set(words, offer);
    return this.classes.apply(words, offer.classes, "qmlInlineChoice");
  }

  /** @type {(element: HTMLElement, content: Part[]) => HTMLElement} */
  filled(element, content) {
    return fill(element, layOutContent(content), this);
  }

  /** @param {Box} box */
  around({ kind, classes, attributes, offer }) {
    if (kind === "text" && !classes) return undefined;
    if (offer && offer.inputKey === undefined) return this.inlineChoice(offer);
    if (attributes?.to) return this.classes.apply(linkTo(attributes.to, attributes.target), classes);
    const element = make(TAGS[kind] ?? "span", { class: kind === "poem" ? "poem block" : offer ? "" : kind });
    return this.classes.apply(element, classes, ["emphasis", "strong", "display"].includes(kind) ? `qml${kind}` : "");
  }

  /** @type {(item: Box | Medium, boxes: Box[]) => HTMLElement} */
  item(item, boxes) {
    // A table that is too wide scrolls, which the keyboard must be able to do.
    if (isBox(item)) return make("div", { class: "table", tabindex: "0" }, this.tablePart(item));
    const element = mediumElement(item, this.classes, this.words);
    if (element instanceof HTMLImageElement) this.images.push(element);
    const isStep = (boxes.at(-1)?.kind ?? "include") === "include";
    if (isStep) element.classList.add("block");
    return element;
  }

  /** @type {(box: Box) => HTMLElement} */
  tablePart({ kind, classes, children, attributes }) {
    const element = this.classes.apply(make(kind, attributes), classes, `qml${kind}`);
    if (kind !== "table" && kind !== "tr") return this.filled(element, children);
    for (const child of children.filter(isBox)) element.append(this.tablePart(child));
    return element;
  }
}
