// An agent's opinion: in words beside the board, and as marks on it.

import { showLayer, tag, trace } from "./board.js";
import { button, byId, fill, html } from "./dom.js";

export const percent = (share) => `${Math.round(100 * share)}%`;
export const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

export function clearAdvice(message) {
  fill(byId("advice"), message && html("p", { class: "faint" }, message));
  showLayer("advice");
}

/** With `play`, each choice is a button that makes the move. */
export function showAdvice(name, advice, play) {
  const rows = advice.choices.map((choice) => {
    const content = [
      html("span", {}, choice.label, choice.action === advice.played && html("b", {}, " · played")),
      choice.share !== null && [html("meter", { value: choice.share }), html("span", {}, percent(choice.share))],
    ];
    if (!play) return html("div", { class: "opinion" }, content);
    return button(`advice-${choice.action}`, () => play(choice), { class: "opinion" }, content);
  });
  const value = advice.value !== null && html("span", { class: "faint" }, `value ${signed(advice.value)}`);
  const verb = advice.choices[0].share === null ? "would choose" : "prefers";
  fill(byId("advice"), html("h2", {}, html("span", {}, `${name} ${verb}`), value), rows);

  const placed = advice.choices.filter((choice) => choice.route.length && choice.share >= 0.01);
  const tags = placed.reverse().map((choice) => tag(choice.route.at(-1), percent(choice.share), 18));
  showLayer("advice", trace(advice.choices[0].route), tags);
}
