// A replay's curve: one seat's chance of winning over all the moves, and everyone's points.

import { percent } from "./advice.js";
import { call, settings } from "./api.js";
import { distance, tag } from "./board.js";
import { button, byId, fill, html, select, svg } from "./dom.js";

const MARGIN = { left: 38, right: 12, top: 12, bottom: 7 };
const BETWEEN_PANES = 16;
const TAG_RADIUS = 8;

const chart = svg("svg", { id: "chart", role: "img", "aria-label": "The curve over all the moves" });
const cursor = svg("line", { class: "cursor", y2: "100%" });
let about, go, curve, asked;
let index = 0;

const plotWidth = () => chart.clientWidth - MARGIN.left - MARGIN.right;
const xOf = (move) => MARGIN.left + (move / Math.max(about.length, 1)) * plotWidth();

export function startCurve(aboutRecord, goToMove) {
  [about, go] = [aboutRecord, goToMove];
  new ResizeObserver(draw).observe(byId("curve"));
  chart.addEventListener("click", (event) => {
    const across = event.clientX - chart.getBoundingClientRect().left - MARGIN.left;
    const drop = event.target.closest("[data-move]");
    go(drop ? Number(drop.dataset.move) : Math.round((across / plotWidth()) * about.length));
  });
}

/** The seat that was chosen; else the one whose view is shown; else the first that did not win. */
function subjectFor(seat) {
  const seats = [...about.names.keys()];
  if (seat !== null && about.has_secrets) return seat;
  const chosen = seats.find((each) => String(each) === settings.get("curve"));
  return chosen ?? seat ?? seats.find((each) => !about.winners.includes(each)) ?? 0;
}

/** Take the curve and its menu off the page. An answer that is still on its way is dropped. */
export function clearCurve() {
  curve = asked = null;
  fill(chart);
  fill(byId("curve"), html("p", { class: "faint" }, "Judging the moves…"));
}

export async function loadCurve(view) {
  const { seat, adviser, log } = view;
  const hadFocus = byId("curve").contains(document.activeElement);
  clearCurve();
  const question = (asked = { seat, adviser, subject: subjectFor(seat) });
  const answer = await call("curve", question).catch((failure) => {
    if (question === asked) throw failure;
  });
  if (question !== asked) return;
  curve = { ...answer, subject: question.subject };

  const seats = about.names.map((name, each) => [String(each), name]);
  const offered = seat !== null && about.has_secrets ? [seats[seat]] : seats;
  const change = (chosen) => {
    settings.set("curve", chosen);
    loadCurve(view);
  };
  const judged = `judged by ${curve.judge} from that seat's view${curve.is_calibrated ? "" : ", not calibrated"}`;
  const sources = [curve.judge && judged, curve.solved.length && "gold: best play"].filter(Boolean);
  const drops = curve.drops.map(({ move, before, after }, rank) =>
    button(
      `drop-${rank}`,
      () => go(move),
      { title: `Move ${move + 1}: ${log[move].text} From ${percent(before)} to ${percent(after)}.`, "data-move": move },
      html("b", {}, rank + 1),
      ` −${percent(before - after)}`,
    ),
  );
  fill(
    byId("curve"),
    html(
      "div",
      { class: "row" },
      select("Winning chance of", offered, String(curve.subject), change),
      html("small", {}, sources.join("; ") || "No agent here can judge these rules. Name one with --agent."),
    ),
    html("div", { class: "plot" }, chart),
    drops.length > 0 && html("div", { class: "row drops" }, html("small", {}, "Top drops"), drops),
  );
  if (hadFocus) byId("curve").querySelector("select").focus({ preventScroll: true });
  draw();
}

export function markMove(move) {
  index = move;
  cursor.setAttribute("transform", `translate(${xOf(index)})`);
}

function draw() {
  if (!curve) return;
  const [top, bottom] = [MARGIN.top, chart.clientHeight - MARGIN.bottom];
  const hasChances = curve.chances.length + curve.solved.length > 0;
  const split = !hasChances ? top - BETWEEN_PANES : curve.scores.length ? top + 0.55 * (bottom - top) : bottom;
  fill(chart, hasChances && chancePane(top, split), curve.scores.length > 0 && scorePane(split + BETWEEN_PANES, bottom), cursor);
  markMove(index);
}

function line(values, yOf, attributes) {
  const points = values.flatMap((value, move) => (value === null ? [] : `${xOf(move)},${yOf(value)}`));
  return svg("polyline", { points: points.join(" "), ...attributes });
}

const level = (y, words) => [
  svg("line", { class: "level", x1: xOf(0), x2: xOf(about.length), y1: y, y2: y }),
  svg("text", { class: "scale", x: MARGIN.left - 4, y }, words),
];

function chancePane(top, bottom) {
  const yOf = (chance) => bottom - chance * (bottom - top);
  const taken = [];
  const drops = curve.drops.map(({ move, before, after }, rank) => {
    const x = xOf(move);
    const place = [x, Math.max(yOf(before) - TAG_RADIUS, TAG_RADIUS)];
    while (taken.some((other) => distance(other, place) < 2 * TAG_RADIUS)) place[0] += move < about.length / 2 ? 1 : -1;
    taken.push(place);
    const fall = svg("line", { x1: x, x2: x, y1: yOf(before), y2: yOf(after) });
    return svg("g", { class: "drop", "data-move": move }, fall, tag(place, rank + 1, TAG_RADIUS));
  });
  return [
    [0, 0.5, 1].map((chance) => level(yOf(chance), percent(chance))),
    line(curve.solved, yOf, { class: "solved" }),
    line(curve.chances, yOf, { class: "chances" }),
    drops,
  ];
}

function scorePane(top, bottom) {
  const all = curve.scores.flat();
  const [low, high] = [all.reduce((a, b) => Math.min(a, b), 0), all.reduce((a, b) => Math.max(a, b), 1)];
  const yOf = (score) => bottom - ((score - low) / (high - low)) * (bottom - top);
  const lines = about.names.map((_, seat) => {
    const scores = curve.scores.map((each) => each[seat]);
    return [line(scores, yOf, { class: "edge" }), line(scores, yOf, { class: "scores", stroke: about.colours[seat] })];
  });
  const own = lines.splice(curve.subject, 1);
  return [level(yOf(0), "0"), level(yOf(high), `${high} pts`), lines, own];
}
