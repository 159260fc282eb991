const DOUBLE_CLICK_MS = 500;
const FINGER_WIDTH = 30;

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** A held Enter, or the second half of a double click, would press something that the reader has not seen yet. */
export function ignoreRepeats() {
  /** @type {MouseEvent | undefined} */
  let first;
  /** @type {EventTarget | null} */
  let pressed = null;
  let isTouch = false;

  /**
   * A mouse counts its clicks by the reader's own settings. Not every touch screen does.
   * @param {MouseEvent} click
   */
  function repeats(click) {
    if (!first || !click.detail || click.target === pressed) return false;
    const isSoon = click.timeStamp - first.timeStamp < DOUBLE_CLICK_MS;
    const isNear = Math.hypot(click.x - first.x, click.y - first.y) < FINGER_WIDTH;
    return click.detail === 2 || (isSoon && (click.detail > 2 || (isTouch && isNear)));
  }

  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && swallow(event), true);
  addEventListener("pointerdown", (event) => {
    isTouch = event.pointerType === "touch";
  });
  addEventListener(
    "click",
    (event) => {
      if (repeats(event)) swallow(event);
      else if (event.detail) [first, pressed] = [event, event.target];
    },
    true,
  );
}
