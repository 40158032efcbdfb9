// A player's card, for any game.

import { html, icon } from "./dom.js";

/** `marks` go beside the name, and `details` under it. */
export const playerCard = (player, marks, ...details) =>
  html(
    "article",
    { class: `player ${player.to_move || player.won ? "current" : ""}` },
    html(
      "h2",
      {},
      icon(player.badge),
      html("span", { class: "name" }, player.name),
      player.won && html("b", { class: "pill" }, "winner"),
      marks,
    ),
    details,
  );
