// Images, image maps and embeds.

/** @import { Medium } from "../engine/layout.js" */
/** @import { Chapter } from "../engine/quest.js" */
/** @import { Offer } from "../engine/offer.js" */
/** @import { Tree, Words } from "../engine/story.js" */
/** @import { Classes } from "./classes.js" */
import { linkTo, make } from "./dom.js";

/**
 * An image that is missing shows its description.
 * @type {(medium: Medium, classes: Classes, words: Words) => HTMLElement}
 */
export function mediumElement({ kind, source, text, classes: names, chapter: name, merge }, classes, words) {
  const { quest } = classes.scene;
  const chapter = quest.chapter(name) ?? quest.main;
  const file = classes.library.find(source, chapter);
  const src = file?.url;
  if (kind === "image")
    return classes.apply(src ? make("img", { src, alt: text }) : make("span", {}, text), names, "qmlImage");
  const holder = make("div", { class: "embed" });
  if (file?.tree) {
    holder.append(treeNode(file.tree, classes, chapter));
    holder.classList.toggle("framed", !merge);
  } else if (file?.kind === "image") {
    holder.append(make("img", { src, alt: text }));
  } else if (file?.kind === "audio" || file?.kind === "video") {
    holder.append(make(file.kind, { src, controls: "" }));
  } else if (src) {
    const link = linkTo(src);
    link.append(source);
    // Without script, many pages are of little use in a frame. The link is for those.
    if (file.kind === "url") holder.append(make("iframe", { sandbox: "", src, title: text || words.embedded }));
    else link.download = source.replace(/.*[/\\]/, "");
    holder.append(link);
  }
  return classes.apply(holder, names, "qmlEmbed");
}

/**
 * Its tags and attributes were picked from a list of harmless ones when it was published.
 * @type {(tree: Tree, classes: Classes, chapter: Chapter) => Node | string}
 */
function treeNode(tree, classes, chapter) {
  if (typeof tree === "string") return tree;
  const [tag, { class: names = "", style = "", src: source, ...others }, ...children] = tree;
  const attributes = { ...others, src: source && classes.library.find(source, chapter)?.url };
  const element = make(tag, attributes, ...children.map((child) => treeNode(child, classes, chapter)));
  classes.apply(element, names, `qml${tag}`).style.cssText += classes.library.safeCss(style, chapter);
  return element;
}

/**
 * Make the offers' areas clickable on an image. They are in its own pixels, and follow the size at which it is shown.
 * @type {(image: HTMLImageElement, offers: Offer[], take: (offer: Offer) => void) => void}
 */
export function addImageMap(image, offers, take) {
  const areas = offers.map((offer) => {
    const shape = { 3: "circle", 4: "rect" }[offer.area.length] ?? "poly";
    // The keyboard has the same choices as buttons.
    const area = make("area", { shape, href: "#", alt: offer.label, title: offer.label, tabindex: "-1" });
    area.addEventListener("click", (event) => {
      event.preventDefault();
      take(offer);
    });
    return area;
  });
  const scale = () => {
    const { width, height, naturalWidth, naturalHeight } = image;
    const factors = [width / (naturalWidth || 1), height / (naturalHeight || 1)];
    for (const [at, area] of areas.entries()) {
      area.coords = offers[at].area.map((value, index) => value * factors[index % 2]).join();
    }
  };
  image.useMap = "#areas";
  image.after(make("map", { name: "areas" }, ...areas));
  image.addEventListener("load", scale);
  new ResizeObserver(scale).observe(image);
}
