// Telling a meant click from the second half of a double one.

import { distance } from "./board.js";

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 30;

let pointer = null;
addEventListener("pointerdown", (event) => (pointer = event.pointerType), true);
addEventListener("keydown", () => (pointer = null), true);

/** Whether the latest input came from a finger, which cannot point at a thing before it clicks. */
export const byTouch = () => pointer === "touch";

/**
 * A double click, a double tap and a held key each act once, whatever the first one brings under
 * them. Only a control with `data-repeats` may be clicked quickly again.
 */
export function ignoreRepeats() {
  let last = null;
  const drop = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const onClick = (event) => {
    const key = event.target.closest("[data-repeats]")?.dataset.key;
    const click = { key, time: event.timeStamp, at: [event.clientX, event.clientY] };
    // Not every browser counts taps in `detail`.
    const isQuick = last && click.time - last.time < DOUBLE_TAP_MS && distance(click.at, last.at) < DOUBLE_TAP_PX;
    const isRepeat = (event.detail > 1 || (byTouch() && isQuick)) && !(key && key === last?.key);
    last = click;
    if (isRepeat && event.target.closest("button, #board")) drop(event);
  };
  addEventListener("click", onClick, true);
  addEventListener("keydown", (event) => event.repeat && ["Enter", " "].includes(event.key) && drop(event), true);
}
