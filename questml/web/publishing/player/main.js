import { Quest } from "../engine/quest.js";
import { withLanguages } from "../translating/switching.js";
import { TranslatedQuest } from "../translating/translator.js";
import { Player } from "./player.js";
import { ignoreRepeats } from "./repeats.js";

document.documentElement.classList.toggle("in-frame", window !== top);
ignoreRepeats();
const published = JSON.parse(document.getElementById("data")?.textContent ?? "");
const OwnPlayer = published.translations ? withLanguages(Player) : Player;
new OwnPlayer(new (published.translations ? TranslatedQuest : Quest)(published)).showTitle();
