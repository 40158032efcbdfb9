// The corners, sides and hexes at which a move can be made, for a mouse and for a finger.

import { distance, placeOf, showLayer, target, zoomIn } from "../board.js";
import { choicesInQuestion, openDialog } from "./dialogs.js";
import { byTouch } from "../clicks.js";
import { byId, svg } from "../dom.js";

const FINGER_PX = 46;
/** A tap that is further than this from every place only enlarges the board. */
const NEAR = 50;
/** By verb: the radius of a place's mark, and the most that it reaches beyond its centre. */
const RADII = { robber: [33, 41], settle: [12, 24], city: [21, 24], lift: [19, 21] };
const SIDE_RADII = [9, 21];

function placesOf(choices) {
  const byPoint = new Map();
  for (const choice of choices.filter(({ route }) => route.length)) {
    const key = String(choice.route[0]);
    byPoint.set(key, [...(byPoint.get(key) ?? []), choice]);
  }
  const points = [...byPoint.values()].map(([first]) => first.route[0]);
  return [...byPoint.values()].map((here) => {
    const [{ verb, route: [point] }] = here;
    const [mark, most] = RADII[verb] ?? SIDE_RADII;
    const halfways = points.filter((other) => other !== point).map((other) => distance(point, other) / 2);
    const reach = Math.min(most, ...halfways);
    return { choices: here, verb, point, reach, mark: Math.min(mark, reach) };
  });
}

const ask = ({ choices }, context) =>
  openDialog({ name: "which", heading: choices.length > 1 ? "A road or a ship?" : "Here?", choices }, context);

/** Light the places of the `choices`. */
export function showPlaces(choices, context) {
  const places = placesOf(choices);
  showLayer("targets", places.map((place) => placeTarget(place, context)));

  // A finger hides what it touches, so a tap only enlarges the board and asks about the nearest place.
  byId("board").onclick = (event) => {
    if (!byTouch()) return;
    const at = placeOf(event);
    const [nearest] = places.toSorted((a, b) => distance(a.point, at) - distance(b.point, at));
    const isNear = nearest && distance(nearest.point, at) < NEAR;
    if (isNear) ask(nearest, context);
    zoomIn(isNear ? nearest.point : at, Math.max(1, ...places.map(({ reach }) => FINGER_PX / (2 * reach))));
  };
}

function placeTarget(place, context) {
  const { choices, verb, point: [cx, cy] } = place;
  const isPlain = choices.length === 1 && verb !== "lift"; // One's own ship may be clicked just to look.
  const isAsked = choicesInQuestion().includes(choices[0]);
  return target(
    choices.map((choice) => choice.label).join(", or "),
    () => byTouch() || (isPlain ? context.play(choices[0]) : ask(place, context)),
    { class: `place ${verb} ${isAsked ? "asked" : ""}`, "data-action": choices.map((choice) => choice.action).join(" ") },
    svg("circle", { class: "hit", cx, cy, r: place.reach }),
    svg("circle", { class: "mark", cx, cy, r: place.mark }),
  );
}
