// Stepping through a record. Position `index` is shown with the move that was made from it.

import { clearAdvice, showAdvice } from "./advice.js";
import { call, settings } from "./api.js";
import { clearBoard, showLayer, trace } from "./board.js";
import { clearCurve, loadCurve, markMove, startCurve } from "./curve.js";
import { button, byId, checkbox, clearNotice, fill, html, icon, select } from "./dom.js";
import { rulesButton } from "./rules.js";

const AUTOPLAY_MS = 600;
const MOVES_AHEAD = 12;

let about, game, index, scene, slider, counter, playButton, autoplay;
/** What is chosen in the header, and all that was fetched for it. A change makes a new object. */
let view;
let isLoading = false;
let request = 0;

const labels = () => (settings.get("numbers") ?? String(game.showsNumbers)) === "true";
const clamp = (wanted) => Math.min(Math.max(Math.trunc(wanted) || 0, 0), about.length);
const seatOf = (value) => (value === "all" ? null : Number(value));
const newView = (seat, adviser) => ({ seat, adviser, log: null, opinions: new Map(), hasCurve: false });

export async function startReplay(aboutRecord, chosenGame) {
  [about, game] = [aboutRecord, chosenGame];
  const seats = [["all", "everything"], ...about.names.map((name, each) => [String(each), name])];
  const seat = seats.find(([value]) => value === settings.get("seat"))?.[0] ?? String(about.seat ?? "all");
  view = newView(seatOf(seat), about.advisers.find((name) => name === settings.get("agent")) ?? about.advisers[0]);

  const changeSeat = (value) => {
    settings.set("seat", value);
    // What the last view showed may be a secret in this one, and the new one takes a while.
    clearBoard();
    for (const id of ["prompt", "summary", "controls", "players", "log"]) fill(byId(id));
    changeView(seatOf(value), view.adviser);
  };
  const changeAdviser = (name) => {
    settings.set("agent", name);
    changeView(view.seat, name);
  };
  const changeLabels = (isOn) => {
    settings.set("numbers", isOn);
    go(index);
  };
  fill(
    byId("tools"),
    select("View", seats, seat, changeSeat),
    select("Agent", about.advisers.map((name) => [name, name]), view.adviser, changeAdviser),
    checkbox("Numbers", labels(), changeLabels),
    rulesButton(about),
  );
  startCurve(about, go);
  buildTransport();
  addEventListener("keydown", onKey);
  addEventListener("redraw", () => go(index));
  await go(Number(settings.get("move")));
}

function changeView(seat, adviser) {
  view = newView(seat, adviser);
  clearCurve();
  clearAdvice();
  for (const mark of byId("log").querySelectorAll(".verdict")) fill(mark);
  go(index);
}

function buildTransport() {
  const step = (name, sign, to) => button(name, () => go(to()), { "aria-label": name, title: name }, sign);
  const oninput = () => go(slider.valueAsNumber);
  slider = html("input", { type: "range", min: 0, max: about.length, "aria-label": "Move", oninput });
  counter = html("span", { class: "faint" });
  playButton = button("autoplay", toggleAutoplay, { class: "primary" }, "Play");
  const steps = [
    step("First", "«", () => 0),
    step("Previous", "‹", () => index - 1),
    playButton,
    step("Next", "›", () => index + 1),
    step("Last", "»", () => about.length),
  ];
  const blunders = about.blunders ?? [];
  const nextBlunder = () => go(blunders.find((each) => each > index) ?? blunders[0]);
  fill(
    byId("transport"),
    html("div", { class: "steps" }, html("div", { class: "row" }, steps), html("div", { class: "row" }, slider, counter)),
    about.blunders &&
      button("blunder", blunders.length ? nextBlunder : "No move threw away a win or a draw.", {}, `Next blunder (${blunders.length})`),
    about.how_to_solve && html("small", {}, about.how_to_solve),
  );
}

function onKey(event) {
  const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: about.length }[event.key];
  if (to === undefined || event.altKey || event.metaKey || event.target.matches("#rules *")) return;
  event.preventDefault();
  go(to);
}

function toggleAutoplay() {
  const advance = () => (index === about.length ? toggleAutoplay() : isLoading || go(index + 1));
  autoplay = autoplay ? clearInterval(autoplay) : setInterval(advance, AUTOPLAY_MS);
  playButton.textContent = autoplay ? "Pause" : "Play";
  if (autoplay && index === about.length) go(0);
}

/** While one position loads, a scrub only moves `index`, and the latest is loaded next. */
async function go(wanted) {
  slider.value = index = clamp(wanted);
  request += 1;
  clearNotice();
  if (isLoading) return;
  isLoading = true;
  document.body.setAttribute("aria-busy", true);
  try {
    for (let loaded; loaded !== request; ) {
      loaded = request;
      const [shown, asked] = [index, view];
      const log = asked.log ?? (await call("log", { seat: asked.seat })).log;
      const answer = await call("show", { index: shown, seat: asked.seat, labels: labels() });
      if (asked !== view) continue;
      scene = answer.scene;
      if (view.log !== log) buildLog((view.log = log));
      render(shown);
    }
  } finally {
    isLoading = false;
    document.body.setAttribute("aria-busy", false);
  }
  settings.set("move", index);
  await Promise.all([advise(request), view.hasCurve || fetchCurve(view)]);
}

function fetchCurve(asked) {
  asked.hasCurve = true;
  return loadCurve(asked).catch((failure) => {
    asked.hasCurve = false;
    throw failure;
  });
}

const blunderMark = (at) => about.blunders?.includes(at) && html("b", { class: "blunder" }, "blunder");

function buildLog(lines) {
  const rows = lines.map((line, at) =>
    html(
      "li",
      { "data-verb": line.verb, onclick: () => go(at) },
      icon(scene.players[line.seat].badge),
      html("span", {}, blunderMark(at), " ", line.text),
      html("small", { class: "verdict" }),
    ),
  );
  fill(byId("log"), rows);
}

function render(shown) {
  const [line, list] = [view.log[shown], byId("log")];
  const words = line ? [blunderMark(shown), " Next: ", line.text] : `${scene.caption}.`;
  fill(byId("prompt"), line && icon(scene.players[line.seat].badge), html("span", {}, words));
  counter.textContent = line ? `Move ${shown + 1} of ${about.length}` : "The end of the record";
  game.render({ scene, viewer: view.seat, choices: [] });
  showLayer("recent", line && trace(line.route));
  fill(byId("tip"));
  clearAdvice();
  markMove(shown);

  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = list.children[shown];
  row?.setAttribute("aria-current", "step");
  list.scrollTop = row ? row.offsetTop - list.clientHeight / 3 : list.scrollHeight;
}

/** Ask about the move shown, and then about its neighbours, until the person moves on. */
async function advise(asked) {
  const { seat, adviser, log, opinions } = view;
  const ahead = Array.from({ length: MOVES_AHEAD }, (_, step) => index + step);
  const wanted = [...ahead, index - 1, index - 2, index - 3].filter((at) => at === index || log[at]);
  for (const at of wanted) {
    if (!opinions.has(at)) {
      if (at === index) clearAdvice(`${adviser} is thinking…`);
      try {
        opinions.set(at, await call("advise", { index: at, seat, adviser }));
      } catch (failure) {
        if (asked !== request) return;
        if (at === index) clearAdvice();
        throw failure;
      }
    }
    if (asked !== request) return;
    const opinion = opinions.get(at);
    byId("log").children[at]?.querySelector(".verdict").replaceChildren(opinion.verdict ?? "");
    if (at !== index) continue;
    if (opinion.choices.length) showAdvice(adviser, opinion);
    else clearAdvice(log[at] && "This seat cannot see the mover's choices.");
  }
}
