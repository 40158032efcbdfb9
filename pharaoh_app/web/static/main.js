import { call } from "./api.js";
import { byId, fill, html, notify } from "./dom.js";
import { startPlay } from "./play.js";
import { startReplay } from "./replay.js";

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  notify(event.reason.message, true);
});

async function start() {
  const about = await call("about");
  const game = await import(`./${about.script}.js`);
  const title = about.game[0].toUpperCase() + about.game.slice(1);
  const [goal] = Object.entries(about.rules);
  document.body.classList.add(about.script, about.mode);
  document.title = `${title} · pharaoh-gym`;
  fill(byId("title"), title);
  fill(byId("goal"), goal && [html("b", {}, `${goal[0]}: `), goal[1]]);
  await (about.mode === "play" ? startPlay : startReplay)(about, game);
}

start();
