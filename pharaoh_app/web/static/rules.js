// The game's short rules, in a sheet over the page.

import { button, byId, fill, html } from "./dom.js";

export function rulesButton({ rules }) {
  const sheet = byId("rules");
  const paragraphs = Object.entries(rules).map(([title, text]) => html("p", {}, html("b", {}, `${title}. `), text));
  const close = button("close-rules", () => sheet.close(), {}, "Close");
  fill(sheet, html("div", { class: "row spread" }, html("h2", {}, "How to play"), close), html("article", {}, paragraphs));
  return paragraphs.length > 0 && button("rules", () => sheet.showModal(), {}, "Rules");
}
