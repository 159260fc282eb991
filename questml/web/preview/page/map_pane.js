// The map's frame. A new drawing loads behind the old one, and takes over its view.

/** @import { DraftMessage, Line } from "./messages.js" */
import { byId, element } from "../../mapping/page/dom.js";
import { actionButton, baseName, refill } from "./controls.js";

// A larger quest shows only the chapter that is in use, and those that the writer unfolds.
const STATIONS_UNFOLDED = 40;
// The scene is shown first.
const DRAW_AFTER_MS = 120;

export class MapPane {
  /** @type {DraftMessage | undefined} */
  draft;
  /** @type {Map<string, boolean>} Whether the writer has unfolded or folded a file. */
  choices = new Map();
  /** @type {HTMLIFrameElement | undefined} */
  shown;
  /** @type {HTMLIFrameElement | undefined} */
  loading;
  address = "";
  timer = 0;
  here = "";
  /** @type {string[]} */
  been = [];
  /** @type {string[]} */
  unreached = [];
  pointed = "";

  /** @param {(line: Line) => void} onPick */
  constructor(onPick) {
    this.onPick = onPick;
  }

  /** @param {DraftMessage} draft */
  useDraft(draft) {
    [this.draft, this.address] = [draft, ""];
    this.update();
  }

  /** @type {(here: string, been: string[]) => void} */
  showGame(here, been) {
    [this.here, this.been] = [here, been];
    this.update();
  }

  /** @param {string[]} stations */
  showUnreached(stations) {
    this.unreached = stations;
    this.update();
  }

  /** @param {string} station */
  point(station) {
    this.pointed = station;
    this.update();
  }

  /** @param {string} file */
  isUnfolded(file) {
    const { stations = [], chapters = [] } = this.draft ?? {};
    const isInUse = stations.some((each) => each.file === file && [this.here, this.pointed].includes(each.id));
    return chapters.length < 2 || (this.choices.get(file) ?? (stations.length <= STATIONS_UNFOLDED || isInUse));
  }

  /** @param {string} file */
  toggle(file) {
    this.choices.set(file, !this.isUnfolded(file));
    this.update();
  }

  update() {
    const { chapters = [] } = this.draft ?? {};
    const folded = chapters.filter(({ file }) => !this.isUnfolded(file));
    const address = `map?${new URLSearchParams(folded.map(({ name }) => ["fold", name]))}`;
    if (this.draft && address !== this.address) {
      this.address = address;
      const toggles = chapters.map(({ file }) =>
        actionButton([baseName(file).replace(/\.\w+$/, "")], () => this.toggle(file), {
          "aria-pressed": String(this.isUnfolded(file)),
        }),
      );
      refill(byId("chapters"), chapters.length > 1 ? toggles : []);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.load(), DRAW_AFTER_MS);
    }
    const map = this.shown?.contentWindow?.mapFrame;
    map?.mark("here", [this.here]);
    map?.mark("been", this.been);
    map?.mark("unreached", this.unreached);
    map?.point(this.pointed);
  }

  load() {
    this.loading?.remove();
    const attributes = { src: this.address, title: "The map of the story", class: "loading" };
    const frame = /** @type {HTMLIFrameElement} */ (element("iframe", attributes));
    this.loading = byId("map-holder").appendChild(frame);
    frame.addEventListener("load", () => {
      const view = this.shown?.contentWindow?.mapFrame?.view;
      frame.contentWindow?.mapFrame?.start(view, (at, isChapter) =>
        isChapter ? this.toggle(at.file) : this.onPick(at),
      );
      this.shown?.remove();
      [this.shown, this.loading, frame.className] = [frame, undefined, ""];
      this.update();
    });
  }
}
