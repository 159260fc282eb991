/** Something cannot be worked out. The step that asked turns it into a TurnError. */
export class Fault extends Error {
  /** That of the call that failed, if it stands below the start of its step. */
  line = 0;
}

/** The quest has a fault that made a turn fail. The game is still at the scene before. */
export class TurnError extends Error {
  /**
   * @param {string} message
   * @param {string} file
   * @param {number} line
   */
  constructor(message, file, line) {
    super(message);
    this.file = file;
    this.line = line;
  }
}

/**
 * For the default of a switch that must leave nothing out, which tsc checks.
 * @param {never} op
 */
export const unknownOperation = (op) => new TypeError(`unknown operation: ${JSON.stringify(op)}`);

/** @type {(name: string, most: number, unit: string) => {most: number, exceededBy: (subject: string) => string}} */
const limit = (name, most, unit) => ({
  most,
  exceededBy: (subject) => `${subject} has more than ${most.toLocaleString("en-US")} ${unit} (limit: ${name})`,
});

export const STRING_LENGTH = limit("string-length", 1e6, "characters");
export const SCENE_LENGTH = limit("scene-length", 1e7, "characters");
export const TURN_TEXT = limit("turn-text", 2e8, "characters of computed text");
export const NESTING = limit("nesting", 64, "levels of nesting");
export const CALLS = limit("calls", 1e3, "calls in progress");
export const JUMPS = limit("jumps", 1e4, "jumps");
