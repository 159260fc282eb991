import { withNotes } from "../beta/notes.js";
import { Quest } from "../engine/quest.js";
import { withLanguages } from "../translating/switching.js";
import { TranslatedQuest } from "../translating/translator.js";
import { Player } from "./player.js";
import { ignoreRepeats } from "./repeats.js";

document.documentElement.classList.toggle("in-frame", window !== top);
ignoreRepeats();
const published = JSON.parse(document.getElementById("data")?.textContent ?? "");
const Base = published.beta ? withNotes(Player) : Player;
const OwnPlayer = published.translations ? withLanguages(Base) : Base;
new OwnPlayer(new (published.translations ? TranslatedQuest : Quest)(published)).showTitle();
