// What `publish --beta` adds to the player.

/** @import { Game } from "../engine/game.js" */
/** @import { Player } from "../player/player.js" */
/** @import { Feedback, LogEntry } from "./log.js" */
import { TurnError } from "../engine/faults.js";
import { download, openDialog } from "../player/dialogs.js";
import { button, make } from "../player/dom.js";
import { logged } from "./log.js";

/** @param {typeof Player} Base */
export const withNotes = (Base) =>
  class extends Base {
    /** @type {(game: Game, change?: (entry: LogEntry, feedback: Feedback) => void) => Feedback & {at: number}} */
    log(game, change) {
      const feedback = logged(this.storage, game.turns, change);
      this.bar.querySelector(".note")?.classList.toggle("written", Boolean(feedback.log[feedback.at].note));
      return feedback;
    }

    controls() {
      const controls = super.controls();
      controls.append(button(this.words.note, () => this.game && this.showNote(this.game), { class: "note" }));
      return controls;
    }

    showTitle() {
      super.showTitle();
      this.main.querySelector(".actions")?.after(make("div", { class: "notice" }, this.words.betaHelp));
    }

    /** @param {Game} game */
    show(game) {
      super.show(game);
      this.log(game);
      if (!game.scene.choices.length)
        this.main.append(make("p", { class: "actions sending" }, this.downloadButton(game)));
    }

    /** @param {Game} game */
    downloadButton(game) {
      const send = () => {
        const beta = this.log(game);
        const file = [this.quest.stem, beta.tester, "notes.json"].filter(Boolean).join("-");
        download(file, `${JSON.stringify({ ...JSON.parse(game.save()), beta })}\n`);
      };
      return button(this.words.download, send, { class: "plain" });
    }

    /**
     * A move that fails is in no save, and is what the author most needs to hear of.
     * @param {() => void} turn
     */
    attempt(turn) {
      super.attempt(() => {
        try {
          turn();
        } catch (error) {
          const { game } = this;
          if (game && error instanceof TurnError) {
            const fault = `${error.file}:${error.line}: ${error.message}`;
            this.log(game, (entry) => Object.assign(entry, { fault, station: game.scene.place.place }));
          }
          throw error;
        }
      });
    }

    /**
     * Each key is kept as it is typed, so no way of closing the dialog loses a note.
     * @param {Game} game
     */
    showNote(game) {
      const { words, storage } = this;
      const { log, at, tester } = this.log(game);
      const selected = `${getSelection()}`.trim();
      const text = make("textarea", { rows: "6", dir: "auto", autofocus: "" });
      text.value = [log[at].note, selected && `“${selected}”\n`].filter(Boolean).join("\n");
      const name = make("input", { type: "text", dir: "auto", autocomplete: "nickname", value: tester });
      const status = make("p", { role: "status" });
      const keep = () => {
        this.log(game, (entry, feedback) => {
          Object.assign(entry, { note: text.value.trim() || undefined, station: game.scene.place.place });
          feedback.tester = name.value.trim();
        });
        status.textContent = storage.unstored.size ? words.notKept : words.saved;
      };
      const form = make(
        "div",
        { class: "note-form" },
        make("label", {}, words.notePrompt, text),
        make("label", {}, words.tester, name),
        status,
        this.downloadButton(game),
      );
      form.addEventListener("input", keep);
      openDialog(words.note, words.close, form);
      text.selectionStart = text.value.length;
    }
  };
