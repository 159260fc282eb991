// What testers have noted.

/** @import { Journey, Note } from "./story.js" */
import { element, shortened, soft } from "./dom.js";
import { buttonTo } from "./story.js";

const NOTES_AT_A_TIME = 100;

/** @param {[Journey, Note][]} notes @param {boolean} withStations */
export function notesSection(notes, withStations) {
  /** @param {Note} note */
  const place = ({ station, name }) => (station < 0 ? element("bdi", {}, [`${name} (gone)`]) : buttonTo(station));
  /** @param {[Journey, Note]} pair */
  const row = ([{ name }, note]) =>
    element("li", {}, [
      element("bdi", {}, [name]),
      soft(`, note ${note.number}${withStations ? ", at " : ""}`),
      withStations && place(note),
      element("p", { class: "passage", dir: "auto" }, [note.text]),
    ]);
  const list = element("ul", { class: "rows notes" }, shortened(notes, NOTES_AT_A_TIME, row, "li"));
  return notes.length ? [element("h3", {}, [`Notes: ${notes.length}`]), list] : [];
}
