import { Quest } from "../engine/quest.js";
import { Player } from "./player.js";

new Player(new Quest(JSON.parse(document.getElementById("data")?.textContent ?? ""))).showTitle();
