/** @import { Classes } from "./classes.js" */
/** @import { Words } from "../engine/story.js" */
import { linkTo, make } from "./dom.js";

// A longer intro is hard to read when it is centred.
const LONGEST_MOTTO = 240;

/** @type {(address: string, text: string) => Node} */
function contact(address, text) {
  const link = linkTo(address);
  link.append(text);
  return link;
}

/** @type {(classes: Classes, words: Words, buttons: HTMLElement[], earned: string[]) => HTMLElement} */
export function titlePage(classes, words, buttons, earned) {
  const { heading, about } = classes.scene.quest.story;
  const { author, intro, date, email, homepage, cover } = about;
  const page = make("div", { class: "title-page" }, make("h1", {}, heading));
  if (author) page.append(make("p", { class: "author" }, `${words.by} `, make("bdi", {}, author)));
  const src = cover && classes.library.find(cover)?.url;
  if (src) page.append(classes.apply(make("img", { src, alt: "", class: "block" }), "qmlImage"));
  const kind = intro.length > LONGEST_MOTTO ? "intro long" : "intro";
  for (const paragraph of intro.split(/\n{2,}/).filter(Boolean)) page.append(make("p", { class: kind }, paragraph));
  page.append(make("p", { class: "actions" }, ...buttons));
  if (earned.length) {
    const count = `${words.achievements} (${earned.length}/${classes.scene.quest.story.achievements.length})`;
    const list = make("ul", {}, ...earned.map((text) => make("li", {}, text)));
    page.append(make("section", { class: "achievements" }, make("h2", {}, count), list));
  }
  const notes = [date, homepage && contact(homepage, homepage), email && contact(`mailto:${email}`, email)];
  page.append(
    make("p", { class: "imprint" }, ...notes.filter(Boolean).map((note) => make("span", { dir: "auto" }, note))),
  );
  return page;
}
