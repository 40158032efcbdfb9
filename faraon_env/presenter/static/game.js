// Faraon: choose a stone, and then where it ends.

import { showBoard, showLayer, tag, target, trace } from "../board.js";
import { byTouch } from "../clicks.js";
import { button, byId, counted, explain, fill, html, svg } from "../dom.js";
import { playerCard } from "../players.js";

export const showsNumbers = true;
document.body.classList.add("faraon");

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
  // A click on the underworld always chooses it. The move that ends there has a button.
  const ends = moves.filter((move) => move.end !== UNDERWORLD);
  const starts = new Set(choices.map((choice) => choice.start).filter((start) => start !== undefined));
  const others = [...scene.spaces.keys()].filter((space) => !starts.has(space) && !ends.some(({ end }) => end === space));
  showBoard(scene.board, phone.matches);
  showLayer("names", scene.places.map(namePlate));
  showLayer(
    "targets",
    context.play && others.map((space) => refusal(space, moves, context)),
    [...starts].map((start) => stoneTarget(start, context)),
    ends.map((move) => endTarget(move, context)),
  );
  showLayer("path");
  if (choices.length) fill(byId("task"), moves.length ? guide(moves[0], ends) : context.prompt);
  renderControls(context);
  const owns = ({ stone }) => (stone ? `Owns the stone on square ${stone}` : "Owns no stone");
  fill(byId("players"), scene.players.map((player) => playerCard(player, null, html("p", { class: "faint" }, owns(player)))));
}

function namePlate({ name, at: [x, y] }) {
  const width = 9 * name.length + 6;
  return [svg("rect", { x: x - width / 2, y: y - 9, width, height: 18, rx: 9 }), svg("text", { x, y }, name)];
}

function outline(scene, space, attributes) {
  const [x, y, width, height] = scene.spaces[space];
  return svg("rect", { x: x + 2, y: y + 2, width: width - 4, height: height - 4, rx: 7, ...attributes });
}

/** A space that is not lit says why. */
function refusal(space, moves, { scene, why }) {
  const [move] = moves;
  const isOffered = space === UNDERWORLD && moves.some(({ end }) => end === space);
  const reason = why(move ? `${move.start} ${space}` : space) ?? "Choose an outlined stone, or the underworld.";
  const onclick = () => explain(isOffered ? "To send it back, use the button." : reason);
  return outline(scene, space, { class: "hit", "data-space": space, onclick });
}

function stoneTarget(start, context) {
  const choose = () => {
    selected = selected === start ? null : start;
    previewed = null;
    dispatchEvent(new Event("redraw"));
  };
  const label = start === UNDERWORLD ? "A stone from the underworld" : `The stone on square ${start}`;
  const look = selected === start ? "selected" : selected === null ? "" : "other";
  const attributes = { class: `stone ${look}`, "data-start": start, "data-key": `start-${start}` };
  return target(label, choose, attributes, outline(context.scene, start));
}

/** The listeners that show a move's path while it is pointed at. */
function previewing(move) {
  const preview = () => {
    const steps = !move.stuck && move.route.slice(1).map((point, step) => tag(point, step + 1));
    showLayer("path", trace(move.route), steps);
  };
  return {
    onpointerenter: preview,
    onfocus: preview,
    onpointerleave: (event) => event.pointerType === "touch" || showLayer("path"),
  };
}

function endTarget(move, { scene, play }) {
  // A finger cannot hover, so its first tap shows the path and its second makes the move.
  const choose = () => (byTouch() && previewed !== move ? (previewed = move) : play(move));
  const [x, y, width, height] = scene.spaces[move.end];
  const attributes = { class: "end", "data-action": move.action, "data-key": `end-${move.end}`, "data-repeats": true };
  const dot = svg("circle", { cx: x + width / 2, cy: y + height / 2, r: 8 });
  return target(move.label, choose, { ...attributes, ...previewing(move) }, outline(scene, move.end), dot);
}

function renderControls({ scene, choices, play }) {
  const count = (number, words, isChosen) =>
    html("div", { class: `count ${isChosen ? "chosen" : ""}` }, html("b", {}, number), ` step${number === 1 ? "" : "s"} ${words}`);
  const hasButton = ({ verb, start, end }) =>
    verb === "move" ? start === selected && end === UNDERWORLD : selected === null || start === selected;
  const moveButton = (choice) =>
    button(
      `action-${choice.action}`,
      () => play(choice),
      { class: choice.verb !== "move" && "primary", "data-action": choice.action, ...previewing(choice) },
      choice.label,
    );
  fill(
    byId("controls"),
    html("div", { class: "row" }, choices.filter(hasButton).map(moveButton)),
    html(
      "div",
      { class: "row" },
      count(scene.counts.underworld, "from the underworld", selected === UNDERWORLD),
      count(scene.counts.board, "for a stone on a square", Boolean(selected)),
    ),
  );
}

function guide({ stuck, count }, ends) {
  const steps = counted(count, "step");
  if (stuck) return `It cannot take ${steps}. You may send it back to the underworld.`;
  if (!ends.length) return `It takes ${steps}, which lead only to the underworld.`;
  return `It takes ${steps}. ${byTouch() ? "Tap an end to see the path, and again to move." : "Choose where it ends."}`;
}
