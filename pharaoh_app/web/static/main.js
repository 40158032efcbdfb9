import { call } from "./api.js";
import { byId, fill, html, notify } from "./dom.js";
import * as game from "./game/game.js";
import { startPlay } from "./play.js";
import { startReplay } from "./replay.js";

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  notify(event.reason.message, true);
});

async function start() {
  const about = await call("about");
  const title = about.game[0].toUpperCase() + about.game.slice(1);
  document.body.classList.add(about.mode);
  document.title = `${title} · pharaoh-gym`;
  fill(byId("title"), title);
  fill(byId("goal"), about.goal && [html("b", {}, "Goal: "), about.goal]);
  await (about.mode === "play" ? startPlay : startReplay)(about, game);
}

start();
