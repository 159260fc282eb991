/** @import { Medium } from "../engine/layout.js" */
/** @import { Library } from "./library.js" */
import { make } from "./dom.js";

/** Plays the music of the current scene. A piece that the next scene has too goes on without a break. */
export class Music {
  /** @type {Map<string, HTMLAudioElement>} */
  playing = new Map();
  muted = false;
  holder = make("div", { hidden: "" });

  /** @param {Library} library */
  constructor(library) {
    this.library = library;
  }

  /**
   * @param {Medium[]} media all of a scene
   * @param {Medium[]} own those that are not carried on from an earlier scene
   */
  follow(media, own) {
    const before = this.playing;
    this.playing = new Map();
    for (const medium of media.filter(({ kind }) => kind === "music")) {
      const src = this.library.find(medium.source, this.library.quest.chapter(medium.chapter))?.url;
      if (!src || this.playing.has(src)) continue;
      const audio = before.get(src) ?? this.holder.appendChild(make("audio", { src }));
      audio.loop = medium.loop;
      audio.muted = this.muted;
      // A browser may refuse to play, and the story goes on without.
      if (!before.delete(src) || own.includes(medium)) audio.play().catch(() => {});
      this.playing.set(src, audio);
    }
    for (const audio of before.values()) {
      audio.pause();
      audio.remove();
    }
  }

  /** @param {boolean} muted */
  mute(muted) {
    this.muted = muted;
    for (const audio of this.playing.values()) audio.muted = muted;
  }
}
