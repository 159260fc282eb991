// Everything is built as nodes, so a quest's or a reader's text never becomes markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

export const SVG = "http://www.w3.org/2000/svg";

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

/** @template {Element} T @param {T} made @param {Attributes} attributes @param {Child[]} children */
function furnished(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  fill(made, children);
  return made;
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function element(tag, attributes = {}, children = []) {
  return furnished(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function shape(tag, attributes, children = []) {
  return furnished(document.createElementNS(SVG, tag), attributes, children);
}

/** @param {string} text */
export function soft(text) {
  return element("span", { class: "soft" }, [text]);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** So many items, and a button that puts the next ones in its place.
 * @template T @param {T[]} items @param {number} atATime @param {(item: T) => HTMLElement} show
 * @param {string} tag of the element around the button @returns {HTMLElement[]} */
export function shortened(items, atATime, show, tag) {
  const [shown, rest] = [items.slice(0, atATime).map(show), items.slice(atATime)];
  if (!rest.length) return shown;
  const count = rest.length > atATime ? `${atATime} of ${rest.length.toLocaleString("en")}` : rest.length;
  const more = element(tag, {}, [element("button", { type: "button", class: "more" }, [`Show ${count} more`])]);
  more.addEventListener("click", () => {
    const next = shortened(rest, atATime, show, tag);
    more.before(...next);
    (next[0].querySelector("button") ?? next[0]).focus();
    more.remove();
  });
  return [...shown, more];
}

/** Adds a value to the list that a map has for a key.
 * @template K, V @param {Map<K, V[]>} lists @param {K} key @param {V} value */
export function addTo(lists, key, value) {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
