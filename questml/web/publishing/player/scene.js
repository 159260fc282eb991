/** @import { Box, Medium, Part } from "../engine/layout.js" */
/** @import { Offer } from "../engine/steps.js" */
/** @import { Classes } from "./classes.js" */
/** @import { Words } from "./words.js" */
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
  /** A button can hold no link. */
  inButton = false;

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

  elements() {
    const { scene } = this.classes;
    const text = fill(make("div", { class: "scene" }), layOut(shownParts(scene)), this, true);
    const image = this.images.find((each) => each.matches(".block")) ?? this.images[0];
    const mapped = scene.offers.filter((offer) => offer.area.length);
    if (image && mapped.length) addImageMap(image, mapped, this.take);
    if (!scene.offers.length) return [text, make("p", { class: "end" }, this.words.end)];
    // There is no room in a sentence to type in.
    const listed = scene.offers.filter((offer) => !offer.inline || offer.inputKey !== undefined);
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
    this.inButton = true;
    const element = this.filled(this.choiceButton(offer), offer.content);
    this.inButton = false;
    return this.classes.apply(element, "qmlLink");
  }

  /** @param {Offer} offer */
  choiceButton(offer) {
    return button("", () => this.take(offer), { class: "choice" });
  }

  /** @type {(element: HTMLElement, content: Part[]) => HTMLElement} */
  filled(element, content) {
    return fill(element, layOutContent(content), this);
  }

  /** @param {Box} box */
  around({ kind, classes, attributes, offer }) {
    if (kind === "text" && !classes) return undefined;
    if (offer && offer.inputKey === undefined)
      return this.classes.apply(this.choiceButton(offer), classes, "qmlInlineChoice");
    if (attributes?.to && !this.inButton) return this.classes.apply(linkTo(attributes.to, attributes.target), classes);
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
