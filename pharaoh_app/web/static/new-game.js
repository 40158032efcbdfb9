// The sheet that asks before a game is left, and offers the settings of the next one.

import { button, byId, checkbox, fill, html, select } from "./dom.js";

/** `latest` is the game in play. `start` gets the settings that were changed. */
export function askForNewGame(settings, latest, start) {
  const sheet = byId("new-game");
  const changed = {};
  const controls = Object.entries(settings).map(([name, { label, values, current }]) => {
    const change = (value) => (value === current ? delete changed[name] : (changed[name] = value));
    if (typeof current === "boolean") return checkbox(label, current, change);
    const offered = [...new Set([current, ...values])].map((value) => [value, value]);
    return offered.length > 1 && select(label, offered, current, change);
  });
  const begin = () => {
    sheet.close();
    start(changed);
  };
  const isUnfinished = !latest.over && latest.log.length > 0;
  fill(
    sheet,
    html("h2", {}, isUnfinished ? "Leave this game unfinished?" : "New game"),
    latest.saved_to && html("p", {}, "It stays saved. To open it again, run ", html("code", {}, latest.commands.play)),
    controls,
    html("div", { class: "row" }, button("stay", () => sheet.close(), {}, "Cancel"), button("start", begin, { class: "primary" }, "Start a new game")),
  );
  sheet.showModal();
}
