// The server's picture of the board, and the layers that the page draws over it.

import { byId, fill, picture, svg } from "./dom.js";

/** In pixels a unit. */
const SMALL_SCALE = 0.65;

const layers = {};
let drawn = null;

/** Show the board. An `upright` one is turned on its end, to fit a phone. */
export function showBoard(source, upright = false) {
  if (drawn?.source === source && drawn.upright === upright) return;
  drawn = { source, upright };
  const board = picture(source);
  const { width, height } = board.viewBox.baseVal;
  board.querySelector("title").remove();
  board.removeAttribute("width");
  board.removeAttribute("height");
  for (const name of ["names", "recent", "targets", "path", "advice"]) layers[name] ??= svg("g", { class: name });
  const transform = upright && `translate(0 ${width}) rotate(-90)`;
  board.append(svg("g", { transform }, [...board.children], Object.values(layers)));
  if (upright) board.setAttribute("viewBox", `0 0 ${height} ${width}`);
  board.classList.toggle("upright", upright);
  board.style.setProperty("--height", height);
  board.setAttribute("role", "group");
  board.setAttribute("aria-label", "Board");
  fill(byId("board"), board);
  markIfSmall();
}

export function clearBoard() {
  drawn = null;
  fill(byId("board"));
}

/** A game may draw its numbers larger on a board with the class `small`. */
function markIfSmall() {
  if (drawn) byId("board").classList.toggle("small", layers.targets.getScreenCTM().a < SMALL_SCALE);
}

new ResizeObserver(markIfSmall).observe(byId("board"));

/** The place on the board that a pointer's event is at. */
export function placeOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(layers.targets.getScreenCTM().inverse());
  return [x, y];
}

/** Enlarge the board to `scale` pixels a unit, around a place. It then pans by dragging. */
export function zoomIn([x, y], scale) {
  const frame = byId("board");
  if (layers.targets.getScreenCTM().a > scale - 0.01) return;
  frame.style.setProperty("--zoomed", `${frame.firstChild.viewBox.baseVal.width * scale}px`);
  frame.classList.add("zoomed");
  frame.scrollTo(x * scale - frame.clientWidth / 2, y * scale - frame.clientHeight / 2);
  byId("whole").hidden = false;
  markIfSmall();
}

export function zoomOut() {
  byId("board").classList.remove("zoomed");
  byId("whole").hidden = true;
  markIfSmall();
}

byId("whole").addEventListener("click", zoomOut);

export const distance = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);

export const showLayer = (name, ...shapes) => drawn && fill(layers[name], shapes);

/** A shape to click, or to reach by keyboard. */
export const target = (label, onclick, attributes, ...shapes) =>
  svg(
    "g",
    {
      role: "button",
      tabindex: 0,
      "aria-label": label,
      onclick,
      onkeydown(event) {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        onclick(event);
      },
      ...attributes,
    },
    svg("title", {}, label),
    shapes,
  );

/** A move on the board: a line along its route, if it has one, and a ring where it ends. */
export function trace(route) {
  if (!route.length) return null;
  const [cx, cy] = route.at(-1);
  const lines = route.length > 1 && [
    svg("polyline", { class: "casing", points: route.join(" ") }),
    svg("polyline", { points: route.join(" ") }),
    svg("circle", { class: "origin", cx: route[0][0], cy: route[0][1], r: 6 }),
  ];
  const ring = { cx, cy, r: 24 };
  return svg("g", { class: "trace" }, lines, svg("circle", { class: "casing", ...ring }), svg("circle", ring));
}

export const tag = ([x, y], text, r = 13) =>
  svg("g", { class: "tag" }, svg("circle", { cx: x, cy: y, r }), svg("text", { x, y }, text));
