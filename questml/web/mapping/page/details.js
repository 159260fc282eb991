// The Story panel: one station, or the whole quest while none is chosen.

/** @import { Child } from "./dom.js" */
/** @import { Tally } from "./tally.js" */
import { byId, counted, element, fill, soft } from "./dom.js";
import { includesAt, stopsLeadingTo } from "./lighting.js";
import { linkTo, stopsWith, story, waysOf } from "./story.js";

const MOST_LINKS = 120;
const MOST_WAYS = 300;
/** @type {Record<string, string>} */
const TRAITS = {
  start: "Play begins here.",
  ending: "An ending.",
  "may-end": "An ending when none of its choices is on offer.",
  unreachable: "Nothing leads here from the start.",
  missing: "A link leads here, but this has not been written.",
};
/** @type {Record<string, string>} */
const PROCESSES = { after: "Added after", before: "Added before", exclusive: "Shown in place of" };

/** @param {number[]} stops */
function chips(stops) {
  const more = stops.length > MOST_LINKS && soft(`and ${stops.length - MOST_LINKS} more`);
  return element("div", { class: "chips" }, [...stops.slice(0, MOST_LINKS).map(linkTo), more]);
}

/** @param {string} heading @param {number[]} stops */
function stopSection(heading, stops, colour = "") {
  return stops.length ? [element("h3", { class: colour }, [heading]), chips(stops)] : [];
}

/** @param {string | undefined} text */
function condition(text) {
  return text && element("code", { class: "condition" }, [text]);
}

/** @param {number} index @param {Tally} tally */
function wayRow(index, tally) {
  const way = story.ways[index];
  const targets = story.groups[way.group];
  const readers = tally.onWays.get(index);
  const words = {
    choice: way.label,
    input: `${way.label} (typed text)`,
    jump: "Jump",
    include: `${PROCESSES[way.label ?? ""]} ${way.target}`,
  };
  const remark = soft(readers ? ` line ${way.line}, ${counted(readers.length, "reader")}` : ` line ${way.line}`);
  const written = way.kind !== "include" && way.target && element("code", {}, [way.target]);
  const isSimple = way.kind !== "include" && !way.target;
  return element("li", {}, [
    element("div", { dir: "auto" }, [
      way.letter && element("span", { class: "initial" }, [way.letter]),
      words[way.kind],
    ]),
    condition(way.condition),
    way.kind !== "include" && "→ ",
    isSimple ? linkTo(targets[0]) : written,
    remark,
    !isSimple && chips(targets),
  ]);
}

/** @param {string} heading @param {number[]} ways @param {Tally} tally @param {string} colour */
function waySection(heading, ways, tally, colour) {
  const rows = ways.slice(0, MOST_WAYS).map((way) => wayRow(way, tally));
  if (ways.length > MOST_WAYS) rows.push(element("li", {}, [soft(`and ${ways.length - MOST_WAYS} more`)]));
  return ways.length ? [element("h3", { class: colour }, [heading]), element("ul", { class: "rows" }, rows)] : [];
}

/** @param {number} index @param {Tally} tally @returns {Child[]} */
function aboutStop(index, tally) {
  const stop = story.stops[index];
  const ways = waysOf.get(index) ?? [];
  const includes = ways.filter((way) => story.ways[way].kind === "include");
  const links = ways.filter((way) => story.ways[way].kind !== "include");
  const names = tally.atStops.get(index)?.map(({ name }) => name);
  const facts = stop.traits.map((trait) => TRAITS[trait]).filter(Boolean);
  if (story.games)
    facts.push(`Came up in ${stop.games.toLocaleString("en")} of ${counted(story.games, "random game")}.`);
  if (names) facts.push(`${counted(names.length, "reader")} came by: ${names.join(", ")}.`);
  return [
    element("div", { class: "title" }, [
      element("h2", { dir: "auto", tabindex: -1 }, [stop.id]),
      element("button", { type: "button", "data-stop": -1 }, ["Close"]),
    ]),
    element("p", {}, [soft(facts.join(" "))]),
    ...stop.passages.map(([check, text]) => element("p", { class: "passage", dir: "auto" }, [condition(check), text])),
    ...waySection("Leads on", links, tally, "onward"),
    ...stopSection("Includes", includesAt(index), "onward"),
    ...waySection("Is included", includes, tally, "inward"),
    ...(includes.length ? [] : stopSection("Comes from", stopsLeadingTo(index), "inward")),
    element("h3", {}, ["Source"]),
    element("code", { class: "source" }, [soft(`${stop.where}  `), stop.source]),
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
  const unplayed = [...story.stops.keys()].filter((stop) => story.games && !story.stops[stop].games);
  return [
    element("h2", {}, ["The story"]),
    story.intro && element("p", { class: "passage", dir: "auto" }, [story.intro]),
    element("p", {}, [soft(hints.filter(Boolean).join(" "))]),
    ...stopSection("Start", [story.start]),
    ...stopSection("Endings", stopsWith("ending")),
    ...stopSection("May end", stopsWith("may-end")),
    ...stopSection("Missing", stopsWith("missing")),
    ...stopSection("Unreachable", stopsWith("unreachable")),
    ...stopSection("In no random game", unplayed),
    ...stopSection("Includes", stopsWith("include")),
  ];
}

/** @param {number} stop -1 for none @param {Tally} tally */
export function showDetails(stop, tally) {
  fill(byId("story"), stop < 0 ? aboutQuest() : aboutStop(stop, tally));
  byId("story").scrollTop = 0;
}

export function showFigures() {
  const unwritten = stopsWith("missing").filter((stop) => story.stops[stop].traits.length === 1);
  const choices = story.ways.filter(({ kind }) => kind === "choice" || kind === "input");
  byId("figures").textContent = [
    counted(story.stops.length - unwritten.length, "station"),
    counted(choices.length, "choice"),
    counted(stopsWith("ending", "may-end").length, "ending"),
  ].join(" · ");
}
