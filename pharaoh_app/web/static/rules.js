// The game's rules, in a sheet over the page.

import { button, byId, fill, html } from "./dom.js";

/** The rules are those that a language model reads. How to type a move is of no use here. */
const forClicking = (text) => text.replaceAll(/ \(`[^)]*\)/g, "").replaceAll("`", "");

export function rulesButton({ rules }) {
  const sheet = byId("rules");
  const sections = Object.entries(rules).map(([title, paragraphs]) => [
    html("h3", {}, title),
    paragraphs.map((text) => html("p", {}, forClicking(text))),
  ]);
  const close = button("close-rules", () => sheet.close(), {}, "Close");
  fill(sheet, html("div", { class: "row spread" }, html("h2", {}, "How to play"), close), html("article", {}, sections));
  return button("rules", () => sheet.showModal(), {}, "Rules");
}
