/** @import { Box, Medium, Part } from "../engine/layout.js" */
/** @import { Offer } from "../engine/offer.js" */
/** @import { Classes } from "./classes.js" */
/** @import { Words } from "../engine/story.js" */
import { isBox, layOut, layOutContent, shownParts } from "../engine/layout.js";
import { valueElement, withDirections } from "./direction.js";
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
    const { code, direction } = this.words;
    const article = make("article", { tabindex: "-1", lang: code, dir: direction }, this.text());
    article.append(...this.choices().map((each) => withDirections(each, direction)));
    // A button cannot break across lines with its sentence. So the words take clicks, and a button before them the rest.
    for (const [words, offer] of this.inlineChoices) {
      const control = this.button(offer, "unseen");
      control.setAttribute("aria-label", offer.hint ? `${offer.label} (${offer.hint})` : offer.label);
      words.addEventListener("click", () => control.click());
      words.before(control);
    }
    for (const [offer, words] of new Map([...this.inlineChoices].map(([words, offer]) => [offer, words]))) {
      if (offer.hint) words.append(make("small", {}, ` (${offer.hint})`));
    }
    for (const link of article.querySelectorAll(".choice a")) link.removeAttribute("href");
    return article;
  }

  text() {
    const text = fill(make("div", { class: "scene" }), layOut(shownParts(this.classes.scene)), this, true);
    return withDirections(text, this.words.direction);
  }

  /** The list of choices, and after the last scene its ending. */
  choices() {
    const { scene } = this.classes;
    const image = this.images.find((each) => each.matches(".block")) ?? this.images[0];
    const mapped = scene.choices.filter((offer) => offer.area.length);
    if (image && mapped.length) addImageMap(image, mapped, this.take);
    // There is no room in a sentence to type in.
    const listed = scene.offers.filter((offer) => !offer.inline || offer.inputKey !== undefined);
    const list = make("ul", { class: "choices" });
    for (const offer of listed)
      list.append(this.classes.apply(make("li", {}, this.control(offer)), offer.classes, "qmlChoice"));
    const end = make("p", { class: "end" }, this.words.end, scene.ending ? make("strong", {}, scene.ending) : "");
    return [...(listed.length ? [list] : []), ...(scene.choices.length ? [] : [end])];
  }

  /**
   * A greyed one still takes the focus, so that a screen reader comes to it and to its hint.
   * @type {(offer: Offer, look: string) => HTMLElement}
   */
  button(offer, look) {
    if (offer.kind === "plain") return button("", () => this.take(offer), { class: look });
    return make("button", { type: "button", class: `${look} greyed`, "aria-disabled": "true" });
  }

  /** @param {Offer} offer */
  control(offer) {
    const label = this.filled(make("span", { class: "label" }), offer.content);
    if (offer.inputKey !== undefined) return field(label, this.words.ok, (typed) => this.take(offer, typed));
    const element = this.button(offer, "choice");
    element.append(label);
    if (offer.hint) element.append(" ", make("small", {}, offer.hint));
    return this.classes.apply(element, "qmlLink");
  }

  /** @param {Offer} offer */
  inlineChoice(offer) {
    const words = make("span", { class: offer.kind === "plain" ? "choice" : "choice greyed", "aria-hidden": "true" });
    this.inlineChoices.set(words, offer);
    return this.classes.apply(words, offer.classes, "qmlInlineChoice");
  }

  /** @type {(element: HTMLElement, content: Part[]) => HTMLElement} */
  filled(element, content) {
    return fill(element, layOutContent(content), this);
  }

  /** @param {Box} box */
  around({ kind, classes, attributes, offer }) {
    // An ending and a screen keep the words of a choice, but do not offer it.
    const isOffered = offer && this.classes.scene.offers.includes(offer);
    if (isOffered && offer.inputKey === undefined) return this.inlineChoice(offer);
    if (kind === "text" && !classes) return undefined;
    if (kind === "value") return valueElement();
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
