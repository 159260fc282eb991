// Where no space goes between two texts, as in languages/spacing.py.

const UNSPACED =
  /^[\u{e0100}-\u{e01ef}\u2e80-\u312f\u3190-\u31ff\u3220-\u325f\u3280-\u9fff\uf900-\ufaff\ufe10-\ufe1f\ufe30-\ufe6f\uff01-\uff9f\u{1b000}-\u{1b16f}\u{20000}-\u{3ffff}]+$/u;
const CLOSING =
  /^[、。，．！？：；）」』】〉》]|^(?![»›”’](\.\.|…))(?=([.,;:!?)\]}…»›”’\u060c\u061b\u061f\u06d4\u0964]+))\2(?![\p{L}\p{N}])/u;
const LAST_UNSHARED = /[^“”‘’…‥—―·](?=[“”‘’…‥—―·]*$)/u;
const FIRST_UNSHARED = /[^“”‘’…‥—―·]/u;

/** @type {(before: string, after: string) => boolean} */
export const needsSpace = (before, after) =>
  !CLOSING.test(after) && !UNSPACED.test([LAST_UNSHARED.exec(before.slice(-99)), FIRST_UNSHARED.exec(after)].join(""));
