// What translations add to the player: a list of languages, in which the reader can switch at any time.

/** @import { Player } from "../player/player.js" */
/** @import { TranslatedQuest } from "./translator.js" */
import { Game } from "../engine/game.js";
import { make } from "../player/dom.js";

const CHOSEN_LANGUAGE = "language";

/**
 * The one that the address names, that the reader chose before, or that the browser prefers; or else the quest's own.
 * @type {(quest: TranslatedQuest, chosen?: string | null) => string}
 */
function firstLanguage({ translations }, chosen) {
  /** @type {(wanted: string | null | undefined, among: typeof translations) => typeof translations} */
  const fitting = (wanted, among) => {
    const [whole, base] = [wanted?.toLowerCase(), wanted?.toLowerCase().split("-")[0]];
    const tests = [
      (/** @type {string} */ tag) => tag === whole,
      (/** @type {string} */ tag) => tag.split("-")[0] === base,
    ];
    return tests.flatMap((test) => among.filter(({ tag }) => test(tag.toLowerCase())));
  };
  const asked = [/[?#&]language=([\w-]+)/.exec(location.href)?.[1], chosen].flatMap((it) => fitting(it, translations));
  const ready = translations.filter(({ data }) => data?.isReady ?? true);
  return [...asked, ...navigator.languages.flatMap((each) => fitting(each, ready)), ...translations][0].tag;
}

/** @param {typeof Player} Base */
export const withLanguages = (Base) =>
  class extends Base {
    /** @param {TranslatedQuest} quest */
    constructor(quest) {
      super(quest);
      this.speak(firstLanguage(quest, this.storage.get(CHOSEN_LANGUAGE)));
    }

    get translated() {
      return /** @type {TranslatedQuest} */ (this.quest);
    }

    /** @param {string} tag */
    speak(tag) {
      const quest = this.translated;
      quest.speak(tag);
      this.words = quest.main.language.words;
      this.achievements.all = quest.story.achievements;
      this.undoButton.textContent = this.words.undo;
      this.bar.replaceChildren(make("h1", {}, make("bdi", {}, quest.story.heading)), this.controls());
      Object.assign(document.documentElement, { lang: this.words.code, dir: this.words.direction });
      document.title = quest.story.heading;
    }

    /** @param {string} tag */
    switchTo(tag) {
      this.storage.put(CHOSEN_LANGUAGE, tag);
      this.speak(tag);
      if (this.game) this.show(Game.load(this.quest, this.game.save()).game);
      else this.showTitle();
      // The arrow keys change a closed list at once, so the focus must stay in it.
      (this.game ? this.bar : this.main).querySelector("select")?.focus();
    }

    languageList() {
      const { translations, tag: now } = this.translated;
      const options = translations.map(({ tag, name }) => make("option", { value: tag, lang: tag }, name));
      const list = make("select", { class: "languages", "aria-label": this.words.language }, ...options);
      list.value = now;
      list.addEventListener("change", () => this.switchTo(list.value));
      return list;
    }

    controls() {
      const controls = super.controls();
      controls.append(this.languageList());
      return controls;
    }

    showTitle() {
      super.showTitle();
      this.main.querySelector(".actions")?.after(make("p", {}, this.languageList()));
    }
  };
