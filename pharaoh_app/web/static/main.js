import { call } from "./api.js";
import * as cheops from "./cheops.js";
import { byId, notify } from "./dom.js";
import * as faraon from "./faraon.js";
import { startPlay } from "./play.js";
import { startReplay } from "./replay.js";

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  notify(event.reason.message, true);
});

async function start() {
  const about = await call("about");
  const game = { cheops, faraon }[about.game];
  document.body.classList.add(about.game, about.mode);
  document.title = `${game.title} · pharaoh-gym`;
  byId("title").textContent = game.title;
  await (about.mode === "play" ? startPlay : startReplay)(about, game);
}

start();
