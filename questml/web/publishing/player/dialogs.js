/** @import { Run } from "../engine/run.js" */
/** @import { Player } from "./player.js" */
import { asText } from "../engine/values.js";
import { button, field, make } from "./dom.js";
import { EARLIER, NAMED } from "./shelf.js";

/** @type {(title: string, close: string, ...content: Node[]) => HTMLDialogElement} */
function openDialog(title, close, ...content) {
  const dialog = make("dialog", { "aria-label": title }, make("h2", {}, title), ...content);
  dialog.append(button(close, () => dialog.close(), { class: "plain" }));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
  return dialog;
}

/** @type {(player: Player, scene: Run) => void} */
export function showVariables({ words }, scene) {
  const set = [...scene.memory].filter(([name]) => !name.startsWith(" ")).sort();
  const rows = set.map(([name, value]) =>
    make("tr", {}, make("th", { scope: "row" }, name), make("td", {}, asText(value))),
  );
  openDialog(words.variables, words.close, rows.length ? make("table", {}, ...rows) : make("p", {}, words.nothingSet));
}

/** @type {(name: string, text: string) => void} */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * An editor may have saved it as UTF-16.
 * @param {File} file
 */
async function textOfFile(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}

/** Named saves, and saves in files. */
export class SavesDialog {
  list = make("ul");
  status = make("p", { role: "status" });

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const { words, game, quest } = player;
    const picker = make("input", { type: "file", hidden: "" });
    picker.addEventListener("change", async () => {
      for (const file of picker.files ?? []) this.load(await textOfFile(file).catch(() => ""));
      picker.value = "";
    });
    const files = make("p", { class: "actions" }, picker);
    if (game)
      files.append(button(words.toFile, () => download(`${quest.stem}-save.json`, game.save()), { class: "plain" }));
    files.append(button(words.fromFile, () => picker.click(), { class: "plain" }));
    const naming = game ? [field(words.name, words.save, (name) => this.save(name, game.save()))] : [];
    this.listSlots();
    this.dialog = openDialog(words.saves, words.close, ...naming, this.status, this.list, files);
  }

  /** @type {(typed: string, text: string) => void} */
  save(typed, text) {
    const { shelf, words } = this.player;
    const name = typed.trim() || new Date().toLocaleString(words.code);
    // A name that is taken gets a number, so that no save is lost.
    let slot = NAMED + name;
    for (let number = 2; shelf.get(slot); number++) slot = `${NAMED}${name} (${number})`;
    this.status.textContent = shelf.put(slot, text) ? words.saved : words.cannotSave;
    this.listSlots();
  }

  /** @param {string} text */
  load(text) {
    const refusal = this.player.load(text, () => this.dialog.close());
    this.status.textContent = refusal ?? "";
  }

  listSlots() {
    this.list.replaceChildren(...this.player.shelf.slots().map((slot) => this.row(slot)));
  }

  /** @param {string} slot */
  row(slot) {
    const { shelf, words } = this.player;
    const name = slot === EARLIER ? words.earlier : slot.slice(NAMED.length);
    /** @type {(verb: string, action: () => void) => HTMLElement} */
    const control = (verb, action) => button(verb, action, { class: "plain", "aria-label": `${verb}: ${name}` });
    const sure = control(words.reallyRemove, () => {
      shelf.remove(slot);
      this.listSlots();
      this.dialog.querySelector("button")?.focus();
    });
    const remove = control(words.remove, () => {
      remove.replaceWith(sure);
      sure.focus();
    });
    const load = control(words.load, () => this.load(shelf.get(slot) ?? ""));
    return make("li", {}, make("span", {}, name), load, remove);
  }
}
