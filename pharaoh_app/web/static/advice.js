// An agent's opinion: in words beside the board, and as marks on it.

import { distance, showLayer, tag, trace } from "./board.js";
import { button, byId, fill, html } from "./dom.js";

const TAG_RADIUS = 20;

export const percent = (share) => `${Math.round(100 * share)}%`;

export function clearAdvice(message) {
  fill(byId("advice"), message && html("p", { class: "faint" }, message));
  showLayer("advice");
}

/** The first choice is the agent's move. With `play`, each choice has a button that makes it, and the hint one that closes it. */
export function showAdvice(name, advice, play) {
  const matters = (choice, rank) => rank === 0 || choice.share >= 0.005 || choice.action === advice.played;
  const rows = advice.choices.filter(matters).map((choice) => {
    const look = () => mark(choice, advice.choices);
    return html(
      "div",
      { class: "opinion", onclick: look, onpointerenter: look },
      html("span", {}, choice.label, choice.action === advice.played && html("b", {}, " · played")),
      choice.share !== null && [html("meter", { value: choice.share }), html("span", {}, percent(choice.share))],
      play && button(`advice-${choice.action}`, () => play(choice), { "aria-label": `Play: ${choice.label}` }, "Play"),
    );
  });
  const policy = advice.choices[0].share !== null && "The percentages are its policy, before any search.";
  const close = play && button("close-advice", () => clearAdvice(), {}, "Close");
  const heading = html("div", { class: "row spread" }, html("h2", {}, `${name} would play`), close);
  fill(byId("advice"), heading, rows[0], policy && html("small", {}, policy), rows.slice(1));
  mark(advice.choices[0], advice.choices);
}

/** Trace one choice, and tag it and as many others as fit without touching. */
function mark(traced, choices) {
  const tagged = [];
  for (const choice of [traced, ...choices]) {
    const end = choice.route.at(-1);
    const isClear = (other) => distance(other.route.at(-1), end) > 2 * TAG_RADIUS + 2;
    if (end && choice.share >= 0.01 && tagged.every(isClear)) tagged.push(choice);
  }
  const tags = tagged.map((choice) => tag(choice.route.at(-1), percent(choice.share), TAG_RADIUS));
  showLayer("advice", trace(traced.route), tags);
}
