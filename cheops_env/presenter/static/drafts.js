// Cards that are picked for an offer or a discard. Nothing is played until they are sent.

import { face } from "./parts.js";
import { button, html } from "../dom.js";

/** The moves so far, each as its verb and kind, such as ["give", "wood"]. */
let picked = [];

export function dropDraft() {
  picked = [];
}

const pick = (verb, kind) => picked.push([verb, kind]);

/** The picked moves as text. The rules want an offer to begin with a card to give. */
export const pickedMoves = () => picked.map((move) => move.join(" ")).sort();

/** How many of each kind are picked for a verb, on top of the `played` ones. */
export const pickedCounts = (verb, played) =>
  Object.fromEntries(
    Object.entries(played).map(([kind, count]) => [kind, count + picked.filter(([a, b]) => a === verb && b === kind).length]),
  );

export const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);

/** A card for each kind, which a click adds to the draft unless `whyNot(kind)` has a reason. */
export function pickers(verb, counts, whyNot, context) {
  const cards = Object.entries(counts).map(([kind, count]) => {
    const add = () => {
      pick(verb, kind);
      context.redraw();
    };
    const attributes = { class: `card ${count ? "picked" : ""}`, "data-repeats": true, "aria-label": `${verb} ${kind}` };
    return button(`${verb} ${kind}`, whyNot(kind) || add, attributes, face(kind, count, context.scene));
  });
  return html("div", { class: "cards" }, cards);
}

export function takeBackButton(context) {
  const takeBack = () => {
    picked.pop();
    context.redraw();
  };
  return button("back", picked.length ? takeBack : "No card is picked.", { "data-repeats": true }, "Take back");
}
