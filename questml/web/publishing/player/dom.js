/**
 * An element. Its children are nodes or plain text, never HTML. An attribute that is undefined is left out.
 * @template {string} Tag
 * @param {Tag} tag
 * @param {Record<string, string | undefined>} attributes
 * @param {(Node | string)[]} children
 * @returns {Tag extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag] : HTMLElement}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children);
  return /** @type {never} */ (element);
}

/** @type {(label: string, action: () => void, attributes?: Record<string, string>) => HTMLButtonElement} */
export function button(label, action, attributes = {}) {
  const element = make("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * A line to type in, and its button. It is no form, because a sandboxed frame may forbid those.
 * @type {(label: Node | string, verb: string, action: (text: string) => void) => HTMLElement}
 */
export function field(label, verb, action) {
  const input = make("input", {
    type: "text",
    dir: "auto",
    autocomplete: "off",
    autocapitalize: "off",
    enterkeyhint: "go",
  });
  input.addEventListener("keydown", (event) => {
    // Safari ends a composition before the Enter that confirms it, and marks that Enter only by its code.
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    action(input.value);
  });
  const send = button(verb, () => action(input.value), { class: "plain" });
  return make("span", { class: "field" }, make("label", {}, make("span", {}, label), input), send);
}

/** @type {(address: string, target?: string) => HTMLAnchorElement} */
export const linkTo = (address, target = "blank") =>
  make("a", { href: address, target: `_${target}`, rel: "noopener noreferrer" });
