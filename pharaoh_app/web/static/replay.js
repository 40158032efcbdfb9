// Stepping through a record. Position `index` is shown with the move that was made from it.

import { clearAdvice, showAdvice } from "./advice.js";
import { call, settings } from "./api.js";
import { showLayer, trace } from "./board.js";
import { loadCurve, markMove, startCurve } from "./curve.js";
import { button, byId, checkbox, clearNotice, fill, html, icon, select } from "./dom.js";
import { rulesButton } from "./rules.js";

const AUTOPLAY_MS = 600;
const MOVES_AHEAD = 12;

let about, game, index, seat, adviser, scene, slider, counter, playButton, autoplay;
let log = null;
let opinions = new Map();
let hasCurve = false;
let isLoading = false;
let request = 0;

const labels = () => (settings.get("numbers") ?? String(game.showsNumbers)) === "true";
const clamp = (wanted) => Math.min(Math.max(Math.trunc(wanted) || 0, 0), about.length);

export async function startReplay(aboutRecord, chosenGame) {
  [about, game] = [aboutRecord, chosenGame];
  const views = [["all", "everything"], ...about.names.map((name, each) => [String(each), name])];
  const view = views.find(([value]) => value === settings.get("seat"))?.[0] ?? String(about.seat ?? "all");
  seat = view === "all" ? null : Number(view);
  adviser = about.advisers.find((name) => name === settings.get("agent")) ?? about.advisers[0];

  const change = (name, apply) => (value) => {
    settings.set(name, value);
    apply(value);
    [log, opinions, hasCurve] = [null, new Map(), false];
    go(index);
  };
  const advisers = about.advisers.map((name) => [name, name]);
  fill(
    byId("tools"),
    select("View", views, view, change("seat", (value) => (seat = value === "all" ? null : Number(value)))),
    select("Agent", advisers, adviser, change("agent", (name) => (adviser = name))),
    checkbox("Numbers", labels(), change("numbers", () => {})),
    rulesButton(about),
  );
  startCurve(about, go);
  buildTransport();
  addEventListener("keydown", onKey);
  addEventListener("redraw", () => go(index));
  await go(Number(settings.get("move")));
}

function buildTransport() {
  const step = (name, sign, to) => button(name, () => go(to()), { "aria-label": name, title: name }, sign);
  const oninput = () => go(slider.valueAsNumber);
  slider = html("input", { type: "range", min: 0, max: about.length, "aria-label": "Move", oninput });
  counter = html("span", { class: "faint" });
  playButton = button("autoplay", toggleAutoplay, { class: "primary" }, "Play");
  const blunders = about.blunders ?? [];
  const nextBlunder = () => go(blunders.find((each) => each > index) ?? blunders[0]);
  fill(
    byId("transport"),
    html(
      "div",
      { class: "row" },
      step("First", "«", () => 0),
      step("Previous", "‹", () => index - 1),
      playButton,
      step("Next", "›", () => index + 1),
      step("Last", "»", () => about.length),
    ),
    html("div", { class: "row" }, slider, counter),
    about.blunders &&
      button("blunder", blunders.length ? nextBlunder : "No move threw away a win or a draw.", {}, `Next blunder (${blunders.length})`),
    about.how_to_solve && html("small", {}, about.how_to_solve),
  );
}

function onKey(event) {
  const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: about.length }[event.key];
  if (to === undefined || event.altKey || event.metaKey || event.target.matches("select, #rules *")) return;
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
      const [shown, shownSeat] = [index, seat];
      const lines = log ?? (await call("log", { seat })).log;
      ({ scene } = await call("show", { index: shown, seat: shownSeat, labels: labels() }));
      if (shownSeat !== seat) continue;
      if (log !== lines) buildLog((log = lines));
      render(shown);
    }
  } finally {
    isLoading = false;
    document.body.setAttribute("aria-busy", false);
  }
  settings.set("move", index);
  await Promise.all([advise(request), hasCurve || fetchCurve()]);
}

function fetchCurve() {
  hasCurve = true;
  return loadCurve({ seat, adviser, log }).catch((failure) => {
    hasCurve = false;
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
      html("span", {}, line.text, " ", blunderMark(at)),
      html("small", { class: "verdict" }),
    ),
  );
  fill(byId("log"), rows);
}

function render(shown) {
  const [line, list] = [log[shown], byId("log")];
  const words = line ? ["Next: ", line.text, " ", blunderMark(shown)] : `${scene.caption}.`;
  fill(byId("prompt"), line && icon(scene.players[line.seat].badge), html("span", {}, words));
  counter.textContent = line ? `Move ${shown + 1} of ${about.length}` : "The end of the record";
  game.render({ scene, viewer: seat, choices: [] });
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
  const ahead = Array.from({ length: MOVES_AHEAD }, (_, step) => index + step);
  const wanted = [...ahead, index - 1, index - 2, index - 3].filter((at) => at === index || log[at]);
  for (const at of wanted) {
    const known = opinions;
    if (!known.has(at)) {
      if (at === index) clearAdvice(`${adviser} is thinking…`);
      const answer = call("advise", { index: at, seat, adviser });
      answer.catch(() => at === index && clearAdvice());
      known.set(at, await answer);
    }
    if (asked !== request) return;
    const opinion = known.get(at);
    byId("log").children[at]?.querySelector(".verdict").replaceChildren(verdict(opinion));
    if (at !== index) continue;
    if (opinion.choices.length) showAdvice(adviser, opinion);
    else clearAdvice(log[at] && "This seat cannot see the mover's choices.");
  }
}

const verdict = ({ choices: [own], played }) => (!own ? "" : own.action === played ? "agrees" : "differs");
