// Faraon: choose a stone, and then where it ends.

import { showBoard, showLayer, tag, target, trace } from "./board.js";
import { button, byId, fill, html, icon, svg } from "./dom.js";

export const title = "Faraon";
export const showsNumbers = true;

const UNDERWORLD = 0;
const phone = matchMedia("(max-width: 640px)");
phone.addEventListener("change", () => dispatchEvent(new Event("redraw")));

let selected = null;
let previewed = null;

export function forget() {
  selected = previewed = null;
}

export function render(context) {
  const { scene, choices } = context;
  const moves = choices.filter((choice) => choice.verb === "move" && choice.start === selected);
  const ends = new Set(moves.map((move) => move.end));
  const starts = new Set(choices.map((choice) => choice.start).filter((start) => start !== undefined));
  showBoard(scene.board, phone.matches);
  showLayer(
    "targets",
    [...starts].filter((start) => !ends.has(start)).map((start) => stoneTarget(start, context)),
    moves.map((move) => endTarget(move, context)),
  );
  showLayer("path");
  if (choices.length) fill(byId("task"), moves.length ? guide(moves[0]) : context.prompt);
  renderControls(context);
  fill(byId("players"), scene.players.map(playerCard));
}

function outline(scene, space) {
  const [x, y, width, height] = scene.spaces[space];
  return svg("rect", { x: x + 3, y: y + 3, width: width - 6, height: height - 6, rx: 7 });
}

function stoneTarget(start, context) {
  const choose = () => {
    selected = selected === start ? null : start;
    previewed = null;
    render(context);
  };
  const label = start === UNDERWORLD ? "A stone from the underworld" : `The stone on square ${start}`;
  const look = selected === start ? "selected" : selected === null ? "" : "other";
  const attributes = { class: `stone ${look}`, "data-start": start, "data-key": `start-${start}` };
  return target(label, choose, attributes, outline(context.scene, start));
}

function endTarget(move, { scene, play }) {
  const preview = () => {
    const steps = !move.stuck && move.route.slice(1).map((point, step) => tag(point, step + 1));
    showLayer("path", trace(move.route), steps);
  };
  // A finger cannot hover, so its first tap shows the path and its second makes the move.
  let byTouch = false;
  const choose = () => {
    if (!byTouch || previewed === move) return play(move);
    previewed = move;
    preview();
  };
  const [x, y, width, height] = scene.spaces[move.end];
  const attributes = {
    class: "end",
    "data-action": move.action,
    onpointerdown: (event) => (byTouch = event.pointerType === "touch"),
    onpointerenter: preview,
    onfocus: preview,
    onpointerleave: (event) => event.pointerType === "touch" || showLayer("path"),
  };
  const dot = move.end !== UNDERWORLD && svg("circle", { cx: x + width / 2, cy: y + height / 2, r: 8 });
  return target(move.label, choose, attributes, outline(scene, move.end), dot);
}

function renderControls({ scene, choices, play }) {
  const count = (number, words, isChosen) =>
    html("div", { class: `count ${isChosen ? "chosen" : ""}` }, html("b", {}, number), html("span", {}, words));
  const offered = choices.filter(({ verb, start }) => verb === "pass" || (verb === "claim" && start === selected));
  const claims = selected === null ? choices.filter(({ verb }) => verb === "claim") : [];
  const action = (choice) =>
    button(`action-${choice.action}`, () => play(choice), { class: "primary", "data-action": choice.action }, choice.label);
  fill(
    byId("controls"),
    html("div", { class: "row" }, [...offered, ...claims].map(action)),
    html(
      "div",
      { class: "row" },
      count(scene.counts.underworld, "steps from the underworld", selected === UNDERWORLD),
      count(scene.counts.board, "steps for a stone on a square", Boolean(selected)),
    ),
  );
}

function guide({ stuck, count }) {
  const steps = count === 1 ? "1 step" : `${count} steps`;
  if (stuck) return `It cannot take ${steps}. Choose the underworld to send it back.`;
  const again = matchMedia("(hover: none)").matches ? " Tap once to see the path, and again to move." : "";
  return `It takes ${steps}. Choose where it ends.${again}`;
}

const playerCard = (player) =>
  html(
    "article",
    { class: `player ${player.to_move || player.won ? "current" : ""}` },
    html("h2", {}, icon(player.badge), html("span", { class: "name" }, player.name), player.won && html("b", { class: "pill won" }, "winner")),
    html("p", { class: "faint" }, player.stone ? `Owns the stone on square ${player.stone}` : "Owns no stone"),
  );
