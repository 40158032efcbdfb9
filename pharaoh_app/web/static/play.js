// A live game. The server holds it, so the page only shows the latest answer.

import { clearAdvice, showAdvice } from "./advice.js";
import { call, settings } from "./api.js";
import { showLayer, trace } from "./board.js";
import { button, byId, checkbox, fill, html, icon, notify, select } from "./dom.js";

const PAUSES = { slow: 1400, normal: 650, fast: 150, instant: 0 };

let game, table, timer, undoButton, hintButton;
let isBusy = false;
let adviser;

const pace = () => (Object.hasOwn(PAUSES, settings.get("pace")) ? settings.get("pace") : "normal");
const labels = () => (settings.get("numbers") ?? String(game.showsNumbers)) === "true";
const play = (choice) => send("play", { action: choice.action });
const undo = () => send("undo");

export async function startPlay(about, chosenGame) {
  game = chosenGame;
  adviser = about.advisers.find((name) => name === settings.get("agent")) ?? about.advisers[0];
  undoButton = button("undo", undo, {}, "Undo");
  hintButton = button("hint", hint, {}, "Hint");
  const pairs = (names) => names.map((name) => [name, name]);
  const options = html(
    "div",
    {},
    select("Hints from", pairs(about.advisers), adviser, (name) => settings.set("agent", (adviser = name))),
    select("Pace", pairs(Object.keys(PAUSES)), pace(), (name) => settings.set("pace", name)),
    checkbox("Numbers on the board", labels(), (isOn) => {
      settings.set("numbers", isOn);
      send("show");
    }),
  );
  const menu = html("details", {}, html("summary", {}, "Options"), options);
  addEventListener("click", (event) => menu.contains(event.target) || (menu.open = false));
  fill(byId("tools"), undoButton, hintButton, button("save", save, {}, "Save"), menu);

  byId("curtain").addEventListener("cancel", (event) => event.preventDefault());
  addEventListener("redraw", () => table && render());
  await send("show");
}

let pending = Promise.resolve();

/** Calls go one after another. A second click on the same position is dropped. */
function send(name, body = {}) {
  if (isBusy && name === "play") return pending;
  const sent = pending.then(() => exchange(name, body));
  pending = sent.catch(() => {});
  return sent.then();
}

async function exchange(name, body) {
  clearTimeout(timer);
  setBusy(true);
  try {
    const before = table?.revision;
    table = await call(name, { revision: before, labels: labels(), ...body });
    if (table.stale && name !== "step") notify("The game has moved on in another tab.");
    if (table.revision !== before) game.forget();
    render();
    if (table.revision !== before) clearAdvice();
    if (table.runs) timer = setTimeout(() => send("step"), PAUSES[pace()]);
  } finally {
    setBusy(false);
  }
}

function setBusy(state) {
  isBusy = state;
  document.body.setAttribute("aria-busy", state || Boolean(table?.runs));
}

async function hint() {
  const name = adviser;
  clearAdvice(`${name} is thinking…`);
  const advice = await call("hint", { adviser: name }).finally(() => clearAdvice());
  if (advice.revision !== table.revision) return;
  showAdvice(name, advice, play);
  byId("advice").scrollIntoView({ block: "nearest" });
}

async function save() {
  const { path } = await call("save");
  notify(["Saved. To go on later, run ", html("code", {}, `pharaoh-gym play "${path}"`)]);
}

function render() {
  const { scene, viewer, choices } = table;
  const status = table.over ? `${scene.caption}.` : scene.caption;
  const seat = scene.players.findIndex((player) => player.to_move || player.won);
  fill(byId("prompt"), seat >= 0 && icon(scene.players[seat].badge), html("span", { id: "task" }, table.prompt ?? status));
  byId("prompt").className = table.over ? "over" : table.prompt ? "yours" : "";
  undoButton.disabled = Boolean(table.why_no_undo);
  undoButton.title = table.why_no_undo ?? "Take back your last move";
  hintButton.disabled = !choices.length;

  game.render({ scene, viewer, choices, play, prompt: table.prompt, undo: table.why_no_undo ? null : undo });
  showLayer("recent", table.recent.map(trace));
  renderLog(table.log, scene.players);
  renderCurtain();
}

let shownLog = [];

function renderLog(log, players) {
  const list = byId("log");
  const firstChange = shownLog.findIndex((line, index) => line.text !== log[index]?.text);
  const kept = firstChange < 0 ? shownLog.length : firstChange;
  if (kept === log.length && kept === shownLog.length) return;
  while (list.children.length > kept) list.lastChild.remove();
  for (const line of log.slice(kept)) {
    list.append(html("li", { "data-verb": line.verb }, icon(players[line.seat].badge), html("span", {}, line.text)));
  }
  shownLog = log;
  list.scrollTop = list.scrollHeight;
}

/** Between two people at one screen, cover the table until the next one is there. */
function renderCurtain() {
  const curtain = byId("curtain");
  if (table.awaited === null) return curtain.close();
  const { name, badge } = table.scene.players[table.awaited];
  fill(
    curtain,
    icon(badge),
    html("h2", {}, `Pass the screen to ${name}`),
    button("hand-over", () => send("hand-over"), { class: "primary" }, "Show my cards"),
    !table.why_no_undo && button("take-back", undo, {}, "Undo my last move"),
  );
  curtain.onclose = () => table.awaited !== null && curtain.showModal();
  if (!curtain.open) curtain.showModal();
}
