// The Readers panel.

/** @import { Journey } from "./story.js" */
/** @import { Tally } from "./tally.js" */
import { byId, counted, element, fill, shape, soft } from "./dom.js";
import { notesSection } from "./notes.js";
import { marker, readerLine } from "./reader_lines.js";
import { buttonTo, stationsWith } from "./story.js";
import { lastStation } from "./tally.js";

/** @param {Journey[]} journeys */
function namesOf(journeys) {
  return journeys.map(({ name }) => name).join(", ");
}

/** @param {Journey} journey @param {number} reader @param {boolean} isOn */
function readerRow(journey, reader, isOn) {
  const line = [0, 34].map((x) => [x, 8]);
  const sample = shape("svg", { "aria-hidden": "true" }, [
    readerLine(reader, line, 3.6),
    marker(reader, [17, 8], 1.25),
  ]);
  const box = element("input", { type: "checkbox", value: reader, ...(isOn && { checked: "" }) });
  const state = journey.ended ? "ended at " : journey.problem && !journey.notes ? "stuck at " : "under way at ";
  return element("li", { class: "reader", "data-reader": reader }, [
    element("label", {}, [box, sample, element("bdi", {}, [journey.name])]),
    journey.hops.length > 0 && element("span", {}, [soft(state), buttonTo(lastStation(journey))]),
    journey.problem && element("span", { class: "wrong" }, [journey.problem]),
  ]);
}

/** @param {string} id @param {string[]} headings @param {(Node | string)[][]} rows */
function table(id, headings, rows) {
  const row = (/** @type {(Node | string)[]} */ cells, /** @type {string} */ tag) =>
    element(
      "tr",
      {},
      cells.map((cell) => element(tag, {}, [cell])),
    );
  const body = rows.map((cells) => row(cells, "td"));
  return element("table", { id }, [element("thead", {}, [row(headings, "th")]), element("tbody", {}, body)]);
}

/** @param {Tally} tally */
function endingsSection({ endings }) {
  const rows = [...endings]
    .sort((a, b) => b[1].length - a[1].length || a[0] - b[0])
    .map(([station, journeys]) => [buttonTo(station), `${journeys.length}`, namesOf(journeys)]);
  const heading = `Endings: ${rows.length} of ${stationsWith("ending", "may-end").length} reached`;
  return rows.length ? [element("h3", {}, [heading]), table("endings", ["Ending", "Readers", "Who"], rows)] : [];
}

/** @param {Tally} tally */
function partingSection({ parting }) {
  if (!parting) return [];
  const rows = parting.letters.map(([letter, journeys]) => [letter, `${journeys.length}`, namesOf(journeys)]);
  const when =
    parting.position > 1 ? `after ${counted(parting.position - 1, "letter")} in common` : "with their first letter";
  return [
    element("h3", {}, ["Where they first parted"]),
    element("p", { id: "parted" }, ["At ", buttonTo(parting.station), `, ${when}.`]),
    table("parting", ["Letter", "Readers", "Who"], rows),
  ];
}

/** @param {Journey[]} journeys */
function summaryOf(journeys) {
  const counts = {
    "at an ending": journeys.filter(({ ended, problem }) => ended && !problem).length,
    "under way": journeys.filter(({ ended, problem }) => !ended && !problem).length,
    "with a problem": journeys.filter(({ problem }) => problem).length,
  };
  const parts = Object.entries(counts).flatMap(([state, count]) => (count ? [`${count} ${state}`] : []));
  return journeys.length ? `${counted(journeys.length, "reader")}: ${parts.join(", ")}.` : "";
}

/** @param {Journey[]} journeys @param {(reader: number) => boolean} isOn @param {Tally} tally of those who are on */
export function showReaders(journeys, isOn, tally) {
  const focused = document.activeElement?.closest("#readers li")?.getAttribute("data-reader");
  const rows = journeys.map((journey, reader) => readerRow(journey, reader, isOn(reader)));
  byId("summary").textContent = summaryOf(journeys.filter((_, reader) => isOn(reader)));
  const list = element("ul", { id: "readers", class: "rows" }, rows);
  const notes = notesSection(
    [...tally.notes].sort((a, b) => a[0] - b[0]).flatMap((each) => each[1]),
    true,
  );
  fill(byId("results"), [list, ...notes, ...endingsSection(tally), ...partingSection(tally)]);
  if (focused) rows[Number(focused)]?.querySelector("input")?.focus();
}
