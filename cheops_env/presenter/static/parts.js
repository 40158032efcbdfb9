// The cards and buttons that Cheops' desk and its dialogs share.

import { button, html, icon } from "../dom.js";

export const withVerb = (choices, ...verbs) => choices.filter((choice) => verbs.includes(choice.verb));

/** A button that makes a move. In place of the move, it takes the reason why there is none. */
export const choiceButton = (choice, { play }, attributes, ...children) =>
  button(
    `action-${choice.action}`,
    choice.verb ? () => play(choice) : choice,
    { "data-action": choice.action, ...attributes },
    children.length ? children : choice.label,
  );

export const tally = (pairs, scene) => pairs.map(([kind, count]) => html("span", {}, icon(scene.icons[kind]), count));

export const face = (kind, count, scene) => [icon(scene.icons[kind]), html("b", {}, count), html("small", {}, kind)];

export const cardRow = (counts, scene) =>
  html(
    "div",
    { class: "cards" },
    Object.entries(counts).map(([kind, count]) =>
      html("div", { class: `card ${count ? "" : "empty"}`, "data-kind": kind }, face(kind, count, scene)),
    ),
  );

/** A card for each kind. Those that one of the `choices` names can be clicked, and `why` is for the rest. */
export function cardButtons(counts, choices, why, context, word = 0) {
  const cards = Object.entries(counts).map(([kind, count]) => {
    const choice = choices.find(({ words }) => words[word] === kind);
    const attributes = { class: "card", "data-kind": kind, "aria-label": choice?.label };
    return choiceButton(choice ?? why, context, attributes, face(kind, count, context.scene));
  });
  return html("div", { class: "cards" }, cards);
}
