/** @import { Run } from "../engine/run.js" */
/** @import { Player } from "./player.js" */
/** @import { SavedGame } from "./saved-games.js" */
import { asText } from "../engine/expressions/values.js";
import { button, field, make } from "./dom.js";
import { NAMED } from "./saved-games.js";

/** @type {(title: string, close: string, ...content: Node[]) => HTMLDialogElement} */
export function openDialog(title, close, ...content) {
  const dialog = make("dialog", { "aria-label": title }, make("h2", {}, title), ...content);
  dialog.append(button(close, () => dialog.close(), { class: "plain close" }));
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
  /** @type {Node[]} */
  const content = [rows.length ? make("table", {}, ...rows) : make("p", {}, words.nothingSet)];
  const calls = scene.calls.flatMap(({ routine: { station, code }, at, shared }) =>
    shared ? [] : make("li", {}, `${station}`, make("small", {}, `${station.chapter.data.path}:${code[at - 1][1]}`)),
  );
  if (calls.length) content.push(make("h3", {}, words.calls), make("ol", {}, ...calls));
  openDialog(words.variables, words.close, ...content);
}

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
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
  list = make("div");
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
    const naming = game ? [field(words.name, words.save, (name) => this.save(name))] : [];
    this.listSlots();
    this.dialog = openDialog(words.saves, words.close, ...naming, this.status, files, this.list);
  }

  /** @param {number} date */
  dateText(date) {
    const { code } = this.player.words;
    // The reader's own way to write a date, if it is in the page's language.
    const locale = navigator.languages.find((each) => each.startsWith(code)) ?? code;
    return new Date(date).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
  }

  /** @param {string} typed */
  save(typed) {
    const { saves, words } = this.player;
    this.status.textContent = saves.saveAs(typed.trim() || this.dateText(Date.now())) ? words.saved : words.cannotSave;
    this.listSlots();
  }

  /** @param {string} text */
  load(text) {
    this.status.replaceChildren(...this.player.load(text, () => this.dialog.close()));
    this.status.scrollIntoView({ block: "nearest" });
  }

  listSlots() {
    const { saves, words } = this.player;
    const named = saves.named().map((save) => this.row(save, save.slot.slice(NAMED.length)));
    const earlier = saves.earlier().map((save) => this.row(save));
    this.list.replaceChildren(make("ul", {}, ...named));
    if (earlier.length) this.list.append(make("h3", {}, words.earlier), make("ul", {}, ...earlier));
  }

  /** @type {(save: SavedGame, given?: string) => HTMLElement} */
  row({ slot, text, date, scene, turns }, given) {
    const { storage, words } = this.player;
    const name = given ?? (scene || words.earlier);
    const details = [given && scene, turns && `${words.move} ${turns.length - 1}`, date && this.dateText(date)];
    const label = make("span", {}, name, make("small", {}, details.filter(Boolean).join(" · ")));
    /** @type {(verb: string, action: () => void) => HTMLElement} */
    const control = (verb, action) => button(verb, action, { class: "plain", "aria-label": `${verb}: ${name}` });
    const sure = control(words.reallyRemove, () => {
      storage.remove(slot);
      this.listSlots();
      this.dialog.querySelector("button")?.focus();
    });
    // It takes the place and the focus of Delete, so that pressing twice deletes nothing.
    const cancel = control(words.cancel, () => {
      cancel.replaceWith(remove);
      sure.remove();
      remove.focus();
    });
    const remove = control(words.remove, () => {
      cancel.style.minWidth = `${remove.offsetWidth}px`;
      remove.replaceWith(cancel, sure);
      cancel.focus();
    });
    const load = control(words.load, () => this.load(text));
    return make("li", {}, label, load, remove);
  }
}
