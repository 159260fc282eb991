// The Story panel: one station, or the whole quest while none is chosen.

/** @import { Child } from "./dom.js" */
/** @import { Link } from "./story.js" */
/** @import { Tally } from "./tally.js" */
import { byId, counted, element, fill, shortened, soft } from "./dom.js";
import { includesAt, stationsLeadingTo } from "./highlighting.js";
import { notesSection } from "./notes.js";
import { asWritten, buttonTo, linksOf, linksWithin, quoted, stationsWith, story } from "./story.js";

const CHIPS_AT_A_TIME = 120;
const LINKS_AT_A_TIME = 300;
/** @type {Record<string, string>} */
const TRAITS = {
  start: "Play begins here.",
  ending: "An ending.",
  "may-end": "The game may end here.",
  returns: "It returns to where it was called.",
  unreachable: "Nothing leads here from the start.",
  missing: "A link leads here, but this has not been written.",
};
/** @type {Record<string, string>} */
const PROCESSES = { after: "Added after", before: "Added before", exclusive: "Shown in place of" };

/** @param {number[]} stations */
function chips(stations) {
  return element("div", { class: "chips" }, shortened(stations, CHIPS_AT_A_TIME, buttonTo, "span"));
}

/** @param {string} heading @param {number[]} stations */
function stationSection(heading, stations, colour = "") {
  return stations.length ? [element("h3", { class: colour }, [heading]), chips(stations)] : [];
}

/** @param {string | undefined} text */
function condition(text) {
  return text && element("code", { class: "condition", dir: "ltr" }, [text]);
}

/** @param {[string, string]} passage */
function paragraph([check, text]) {
  return element("p", { class: "passage", ...asWritten(text) }, [condition(check), text]);
}

/** @param {Link} link */
function wordsFor({ kind, label, target, group }) {
  const name = quoted(label ?? "");
  return {
    choice: name,
    input: [name, " (typed text)"],
    option: label ? name : "When nothing else is on offer",
    jump: "Jump",
    goto: "Go on",
    call: "Call, and come back",
    return: target || story.groups[group].length ? "Return, and go on" : "Return to the caller",
    shared: "Also offer the menu of",
    end: label ? ["The end: “", name, "”"] : "The end",
    mark: ["Mark “", name, "”"],
    include: `${PROCESSES[label ?? ""]} ${target}`,
  }[kind];
}

/** An option opens to show what it holds. @param {number} index @param {Tally} tally @returns {HTMLElement} */
function linkRow(index, tally) {
  const link = story.links[index];
  const targets = story.groups[link.group];
  const readers = tally.onLinks.get(index);
  const words = [link.letter && element("span", { class: "initial" }, [link.letter]), wordsFor(link)].flat();
  const remark = soft(readers ? ` line ${link.line}, ${counted(readers.length, "reader")}` : ` line ${link.line}`);
  const inside = [
    ...(link.passages ?? []).map((passage) => element("li", {}, [paragraph(passage)])),
    ...shortened(linksWithin.get(index) ?? [], LINKS_AT_A_TIME, (each) => linkRow(each, tally), "li"),
  ];
  const heading = [...words, remark, condition(link.condition)];
  if (inside.length) {
    const parts = [element("summary", {}, heading), element("ul", { class: "rows" }, inside)];
    return element("li", {}, [element("details", { open: "" }, parts)]);
  }
  if (!link.target && !targets.length) return element("li", {}, heading);
  const written = link.kind !== "include" && link.target && element("code", { dir: "auto" }, [link.target]);
  const isSimple = link.kind !== "include" && !link.target;
  const staysHere = targets.length === 1 && targets[0] === link.from;
  return element("li", {}, [
    element("div", {}, words),
    condition(link.condition),
    link.kind !== "include" && "→ ",
    isSimple ? buttonTo(targets[0]) : written,
    remark,
    !isSimple && !staysHere && chips(targets),
  ]);
}

/** @param {string} heading @param {number[]} links @param {Tally} tally @param {string} colour */
function linkSection(heading, links, tally, colour) {
  const rows = shortened(links, LINKS_AT_A_TIME, (link) => linkRow(link, tally), "li");
  return links.length ? [element("h3", { class: colour }, [heading]), element("ul", { class: "rows" }, rows)] : [];
}

/** @param {number} index @param {Tally} tally @returns {Child[]} */
function aboutStation(index, tally) {
  const station = story.stations[index];
  const links = linksOf.get(index) ?? [];
  const includes = links.filter((link) => story.links[link].kind === "include");
  const onward = links.filter((link) => story.links[link].kind !== "include" && !("within" in story.links[link]));
  const names = tally.atStations.get(index)?.map(({ name }) => name);
  const facts = station.traits.map((trait) => TRAITS[trait]).filter(Boolean);
  if (station.screen) facts.push(`The screen “${station.screen}”, which players can open at any scene.`);
  if (story.games)
    facts.push(`Came up in ${station.games.toLocaleString("en")} of ${counted(story.games, "random game")}.`);
  if (names) facts.push(`${counted(names.length, "reader")} came by: ${names.join(", ")}.`);
  return [
    element("div", { class: "title" }, [
      element("h2", { tabindex: -1 }, [quoted(station.id)]),
      element("button", { type: "button", "data-station": -1 }, ["Close"]),
    ]),
    element("p", {}, [soft(facts.join(" "))]),
    ...station.passages.map(paragraph),
    ...notesSection(tally.notes.get(index) ?? [], false),
    ...linkSection("Leads on", onward, tally, "onward"),
    ...stationSection("Includes", includesAt(index), "onward"),
    ...linkSection("Is included", includes, tally, "inward"),
    ...(includes.length ? [] : stationSection("Comes from", stationsLeadingTo(index), "inward")),
    element("h3", {}, ["Source"]),
    element("code", { class: "source" }, [soft(`${station.where}  `), element("bdi", {}, [station.source])]),
  ];
}

/** @returns {Child[]} */
function aboutQuest() {
  const hints = [
    "Click a station to read it, and to see what leads to it and from it.",
    "Drag or scroll to move. Pinch, or scroll with Ctrl, to zoom.",
    story.games && `Stations are shaded by how many of ${counted(story.games, "random game")} came by.`,
    story.farArrows && `To keep the map readable, it draws ${counted(story.farArrows, "long arrow")} only on a click.`,
  ];
  const unplayed = [...story.stations.keys()].filter((station) => story.games && !story.stations[station].games);
  return [
    element("h2", {}, ["The story"]),
    story.intro && element("p", { class: "passage", ...asWritten(story.intro) }, [story.intro]),
    element("p", {}, [soft(hints.filter(Boolean).join(" "))]),
    ...stationSection("Start", [story.start]),
    ...stationSection("Endings", stationsWith("ending")),
    ...stationSection("May end", stationsWith("may-end")),
    ...stationSection("Missing", stationsWith("missing")),
    ...stationSection("Unreachable", stationsWith("unreachable")),
    ...stationSection("In no random game", unplayed),
    ...stationSection("Includes", stationsWith("include")),
    ...stationSection("Screens", stationsWith("screen")),
  ];
}

/** @param {number} station -1 for none @param {Tally} tally */
export function showDetails(station, tally) {
  fill(byId("story"), station < 0 ? aboutQuest() : aboutStation(station, tally));
  byId("story").scrollTop = 0;
}

export function showFigures() {
  const unwritten = stationsWith("missing").filter((station) => story.stations[station].traits.length === 1);
  const choices = story.links.filter(({ kind }) => ["choice", "input", "option"].includes(kind));
  byId("figures").textContent = [
    counted(story.stations.length - unwritten.length, "station"),
    counted(choices.length, "choice"),
    counted(stationsWith("ending", "may-end").length, "ending"),
  ].join(" · ");
}
