// The page's look, from a chapter's `style`, and fitting it to a narrow screen.

/** @import { Chapter } from "../engine/quest.js" */
/** @import { Library } from "./library.js" */

/** @type {Record<string, string>} */
const STYLE_PROPERTIES = {
  "background.color": "background-color",
  "background.repeat": "background-repeat",
  "font.color": "color",
  "font.family": "--family",
  "font.weight": "--weight",
  "font.size": "--size",
  "content.width": "--width",
  "content.left": "--left",
  "content.top": "--top",
};

/** @param {string} colour as `getComputedStyle` gives it */
function isDark(colour) {
  const [red, green, blue] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
}

/** @type {(chapter: Chapter, library: Library) => void} */
export function applyLook(chapter, library) {
  const root = document.documentElement;
  const style = chapter.data.style ?? {};
  root.style.cssText = "";
  root.classList.toggle("styled", Boolean(chapter.data.style));
  const coloured = ["background.color", "background.image", "font.color"].some((key) => key in style);
  root.classList.toggle("coloured", coloured);
  root.classList.toggle("leftward", "content.left" in style);
  root.classList.toggle("bare-links", style["font.links"] === "normal");
  for (const [key, property] of Object.entries(STYLE_PROPERTIES)) {
    const value = style[key] ?? "";
    root.style.setProperty(property, /^-?[\d.]+$/.test(value) && key !== "font.weight" ? `${value}px` : value);
  }
  const image = style["background.image"];
  if (image) root.style.backgroundImage = library.cssImage(image, chapter);
  // Where the author chose one colour, the other must go with it.
  const { backgroundColor, color } = getComputedStyle(root);
  const dark = root.style.backgroundColor ? isDark(backgroundColor) : root.style.color && !isDark(color);
  if (coloured || chapter.data.hasColours) root.style.colorScheme = dark ? "dark" : "light";
}

export function scrollToTop() {
  for (const scroller of [window, document.body]) scroller.scrollTo(0, 0);
}

/**
 * Text flows on a narrow screen. Where that would disturb what the author placed by position, the page shrinks.
 * @param {HTMLElement} main
 */
export function fitPlaced(main) {
  main.style.cssText = "";
  const placed = [...main.querySelectorAll("[style]")].filter((each) => getComputedStyle(each).position === "absolute");
  if (!placed.length) return;
  const measure = () => placed.map((each) => each.getBoundingClientRect());
  const screenWidth = document.body.clientWidth;
  const flowed = measure();
  main.style.maxWidth = "none";
  const designed = measure();
  if (flowed.every((box, at) => box.right <= screenWidth && Math.abs(box.height - designed[at].height) < 1)) {
    main.style.cssText = "";
    return;
  }
  const { left, right } = main.getBoundingClientRect();
  const width = Math.max(right, ...designed.map((box) => box.right)) - left;
  const room = screenWidth - 2 * Number.parseFloat(getComputedStyle(document.body).paddingLeft);
  main.style.cssText = `max-width: none; margin-left: 0; zoom: ${Math.min(1, room / width)}`;
}
