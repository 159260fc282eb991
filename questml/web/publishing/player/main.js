import { Quest } from "../engine/quest.js";
import { Player } from "./player.js";
import { ignoreRepeats } from "./repeats.js";

document.documentElement.classList.toggle("in-frame", window !== top);
ignoreRepeats();
new Player(new Quest(JSON.parse(document.getElementById("data")?.textContent ?? ""))).showTitle();
