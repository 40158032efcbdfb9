// A live game. The server holds it, so the page only shows the latest answer.

import { clearAdvice, showAdvice } from "./advice.js";
import { call, Outdated, Refusal, settings } from "./api.js";
import { showLayer, trace } from "./board.js";
import { ignoreRepeats } from "./clicks.js";
import { button, byId, checkbox, clearNotice, fill, html, icon, notify, refuse, select } from "./dom.js";
import { askForNewGame } from "./new-game.js";
import { rulesButton } from "./rules.js";

const PAUSES = { slow: 1400, normal: 650, fast: 150, instant: 0 };
const RETRY_MS = [500, 1000, 2000, 5000, 15000];
const CURTAIN_MS = 700;

let game, latest, adviser, timer, undoButton, hintButton, fileNote, latestHint;
let isBusy = false;
let failures = 0;
let latestOwnChange = 0;

const pace = () => (Object.hasOwn(PAUSES, settings.get("pace")) ? settings.get("pace") : "normal");
const labels = () => (settings.get("numbers") ?? String(game.showsNumbers)) === "true";
const playAll = (moves) => send("play", { moves });
const play = (choice) => playAll([choice.action]);
const undo = () => send("undo");
const whyNoMove = () => (latest.choices.length ? null : latest.over ? "The game is over." : "It is not your move.");

export async function startPlay(about, chosenGame) {
  game = chosenGame;
  adviser = about.advisers.find((name) => name === settings.get("agent")) ?? about.advisers[0];
  undoButton = button("undo", undo, {}, "Undo");
  hintButton = button("hint", hint, {}, "Hint");
  fill(byId("tools"), rulesButton(about), undoButton, hintButton, button("save", save, {}, "Save"), optionsMenu(about));

  ignoreRepeats();
  new ResizeObserver(scrollToLatest).observe(byId("log"));
  byId("curtain").addEventListener("cancel", (event) => event.preventDefault());
  addEventListener("redraw", () => latest && render());
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !latest || document.querySelector(":modal")) return;
    game.forget();
    clearAdvice();
    render();
  });
  await send("show");
}

function optionsMenu(about) {
  const pairs = (names) => names.map((name) => [name, name]);
  const startAgain = (changed) => send("new", { settings: changed }).then(() => location.reload());
  const ask = () => {
    menu.open = false;
    askForNewGame(about.settings, latest, startAgain);
  };
  fileNote = html("small");
  const options = html(
    "div",
    {},
    select("Hints from", pairs(about.advisers), adviser, (name) => settings.set("agent", (adviser = name))),
    select("Pace", pairs(Object.keys(PAUSES)), pace(), (name) => settings.set("pace", name)),
    checkbox("Numbers on the board", labels(), (isOn) => {
      settings.set("numbers", isOn);
      send("show");
    }),
    button("new", ask, {}, "New game"),
    fileNote,
  );
  const menu = html("details", {}, html("summary", {}, "Options"), options);
  addEventListener("click", (event) => menu.contains(event.target) || (menu.open = false));
  addEventListener("unhandledrejection", () => (menu.open = false));
  return menu;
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
    const before = latest?.revision;
    latest = await call(name, { revision: before, labels: labels(), ...body });
    const isOwnChange = name === "play" || name === "undo";
    if (isOwnChange) latestOwnChange = latest.revision;
    if (failures || isOwnChange) clearNotice();
    failures = 0;
    if (latest.why_not_saved) notify(latest.why_not_saved, true);
    if (latest.stale && name !== "step") notify("The game has moved on in another tab.");
    if (latest.revision !== before) game.forget();
    render();
    if (latest.revision !== before) clearAdvice();
    if (latest.runs) timer = setTimeout(() => send("step"), PAUSES[pace()]);
  } catch (failure) {
    // The call may have changed the game though its answer was lost, and agents must go on.
    if (!(failure instanceof Outdated) && (latest?.runs || !(failure instanceof Refusal))) {
      const delay = RETRY_MS[failures++] ?? RETRY_MS.at(-1);
      timer = setTimeout(() => send(latest?.runs ? "step" : "show"), delay);
    }
    throw failure;
  } finally {
    setBusy(false);
  }
}

function setBusy(state) {
  isBusy = state;
  document.body.setAttribute("aria-busy", state || Boolean(latest?.runs));
}

async function hint() {
  const name = adviser;
  clearNotice();
  clearAdvice(`${name} is thinking…`);
  const question = (latestHint = {});
  const advice = await call("hint", { adviser: name }).finally(() => question === latestHint && clearAdvice());
  if (question !== latestHint || advice.revision !== latest.revision) return;
  showAdvice(name, advice, (choice) => playAll(choice.moves));
}

async function save() {
  const { revision, commands } = await call("save");
  if (revision < latestOwnChange) return;
  notify(["Saved. To go on from here, run ", html("code", {}, commands.play)]);
}

function render() {
  const { scene, viewer, choices, prompt, over } = latest;
  const seat = scene.players.findIndex((player) => player.to_move || player.won);
  const task = prompt ?? (over ? `${scene.caption}.` : scene.caption);
  fill(byId("prompt"), seat >= 0 && icon(scene.players[seat].badge), html("span", { id: "task" }, task));
  fill(byId("tip"), over && latest.saved_to ? `To look back: ${latest.commands.replay}` : latest.tip);
  fill(fileNote, "Each game is saved after every move", latest.saved_to && `, this one to ${latest.saved_to}`, ".");
  byId("status").className = over ? "over" : prompt ? "yours" : "";
  refuse(undoButton, latest.why_no_undo);
  refuse(hintButton, whyNoMove());

  const why = (key) => whyNoMove() ?? latest.refusals[key];
  game.render({ scene, viewer, choices, prompt, play, playAll, why });
  showLayer("recent", latest.recent.map(trace));
  renderLog(latest.log, scene.players);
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
  scrollToLatest();
}

const scrollToLatest = () => (byId("log").scrollTop = byId("log").scrollHeight);

/** Between two people at one screen, wait for the next one. No hand is on the page meanwhile. */
function renderCurtain() {
  const curtain = byId("curtain");
  if (latest.awaited === null) return curtain.close();
  const { name, badge } = latest.scene.players[latest.awaited];
  const heading = html("h2", { tabindex: -1 }, `Pass the screen to ${name}`);
  const buttons = [
    button("hand-over", () => send("hand-over"), { class: "primary", disabled: true }, "Show my cards"),
    !latest.why_no_undo && button("take-back", undo, { disabled: true }, "Undo the last move"),
  ].filter(Boolean);
  fill(curtain, icon(badge), heading, buttons);
  curtain.onclose = () => latest.awaited !== null && renderCurtain();
  if (!curtain.open) curtain.showModal();
  // The last person's next tap, or their Enter, must find nothing to press.
  heading.focus();
  setTimeout(() => buttons.forEach((each) => (each.disabled = false)), CURTAIN_MS);
}
