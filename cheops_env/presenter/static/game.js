// Cheops and Catan: the hand, the costs, the state of the game and the players.

import { showBoard, zoomOut } from "../board.js";
import { closeDialog, openDialog, renderDialog } from "./dialogs.js";
import { cardRow, tally, withVerb } from "./parts.js";
import { showPlaces } from "./places.js";
import { button, byId, counted, fill, html, icon, term } from "../dom.js";
import { playerCard } from "../players.js";

export const showsNumbers = false;
document.body.classList.add("cheops");

/** A click on one of these costs pays at once, so its words say so. */
const PURCHASES = { card: "Buy a card", block: "Lay a block" };

const LONGEST_PRICE = 5;

/** The verb whose places alone are lit, after a click on its cost. */
let building = null;

export function forget() {
  building = null;
  closeDialog();
  zoomOut();
}

export function render(shown) {
  const context = { ...shown, redraw: () => render(shown) };
  const { scene, viewer, choices } = context;
  const own = scene.players[viewer];
  showBoard(scene.board);
  showPlaces(building ? withVerb(choices, building) : choices, context);
  fill(byId("controls"), own && [context.play && actions(context), hand(own, context), context.play && costs(context)], offers(scene));
  fill(byId("summary"), summary(scene));
  fill(byId("players"), scene.players.map((player, seat) => standing(player, seat, context)));
  renderDialog(context);
}

const actionsOf = (choices) => choices.map((choice) => choice.action).join(" ");

function actions(context) {
  const { scene, choices, why } = context;
  const verb = scene.phase === "roll" ? "roll" : "end";
  const [next] = withVerb(choices, verb);
  const opener = (name, opens, words) => {
    const open = () => openDialog({ name }, context);
    return button(name, withVerb(choices, opens).length ? open : why(opens), { "data-opens": opens }, words);
  };
  return html(
    "div",
    { class: "row actions" },
    button(
      "next",
      next ? () => context.play(next) : why(verb),
      { class: "primary", "data-action": next?.action },
      verb === "roll" ? "Roll the dice" : "End the turn",
    ),
    opener("bank", "trade", "Bank trade"),
    opener("offer", "give", "Offer"),
  );
}

function hand(player, context) {
  const cards = player.cards.map(({ card, count, title, effect }) => {
    const choices = context.choices.filter(({ verb, words }) => verb === card || (verb === "play" && words[0] === card));
    const look = () => openDialog({ name: "which", heading: title, note: effect, choices }, context);
    const refusal = [effect, card !== "point" && context.why?.(card)].filter(Boolean).join(" ");
    const attributes = { class: "development", title: effect, "data-action": actionsOf(choices) };
    const words = [icon(context.scene.icons.card), title, count > 1 && ` ×${count}`];
    return button(`card-${card}`, choices.length ? look : refusal, attributes, words);
  });
  return html(
    "div",
    { id: "hand" },
    html("h2", {}, context.play ? "Your hand" : `The hand of ${player.name}`),
    cardRow(player.hand, context.scene),
    html("div", { class: "row" }, cards),
  );
}

/** A long price is written with numbers, so that it fits its button. */
function price(cost, scene) {
  const cards = Object.entries(cost).flatMap(([kind, count]) => Array(count).fill(kind));
  if (cards.length > LONGEST_PRICE) return tally(Object.entries(cost), scene);
  return cards.length ? cards.map((kind) => icon(scene.icons[kind])) : "free";
}

function offers(scene) {
  const line = ([seat, words]) => html("li", {}, icon(scene.players[seat].badge), words);
  const lists = scene.offers.map((said) => html("ul", {}, said.map(line)));
  return lists.length > 0 && html("div", { id: "offers" }, html("h2", {}, "Offers this turn"), lists);
}

function costs(context) {
  const { icons } = context.scene;
  const rows = context.scene.costs.map(({ item, verb, cost, left }) => {
    const choices = withVerb(context.choices, verb);
    const isPlaced = !PURCHASES[item];
    const light = () => {
      building = building === verb ? null : verb;
      context.redraw();
    };
    const pay = () =>
      choices.length === 1 ? context.play(choices[0]) : openDialog({ name: "which", heading: "Through whom?", choices }, context);
    const attributes = {
      "aria-pressed": isPlaced && String(building === verb),
      "data-action": !isPlaced && actionsOf(choices),
      title: isPlaced ? "Show only where this fits" : choices.map((each) => each.label).join(", or "),
    };
    const toll = choices[0]?.toll && ["+", choices[0].toll, icon(icons.gold)];
    return button(
      `cost-${item}`,
      !choices.length ? context.why(verb) : isPlaced ? light : pay,
      attributes,
      html("span", { class: "item" }, PURCHASES[item] ?? item, left !== null && html("small", {}, ` ${left} left`)),
      html("span", { class: "price" }, price(cost, context.scene), toll),
    );
  });
  return html("div", {}, html("h2", {}, "Build"), html("div", { id: "costs" }, rows));
}

function summary(scene) {
  const gauge = ([name, [value, max]]) =>
    term(name, scene.meanings[name], { class: "gauge" }, name, html("meter", { value, max }), html("b", {}, `${value}/${max}`));
  const turn = [scene.turn ? `Turn ${scene.turn}` : "Founding", `first to ${scene.target}`, scene.shuffled && "shuffled"];
  return [
    html("span", { id: "dice" }, scene.dice.map((face) => icon(scene.icons[face]))),
    html("span", { class: "turn" }, turn.filter(Boolean).join(" · ")),
    Object.entries(scene.gauges).map(gauge),
    html("div", { class: "tally" }, "Bank", tally(Object.entries({ ...scene.bank, card: scene.deck }), scene)),
  ];
}

function standing(player, seat, { scene, viewer }) {
  const others = [
    player.gold && `${player.gold}\u00a0gold`,
    player.card_count && counted(player.card_count, "card"),
    player.knights && counted(player.knights, "knight"),
    player.blocks && counted(player.blocks, "block"),
    player.road_length && `road\u00a0length\u00a0${player.road_length}`,
  ].filter(Boolean);
  const resources = counted(player.resources, "resource");
  const inFull = `${player.name}: ${[counted(player.score, "point"), resources, ...others].join(", ")}.`;
  const held = Object.entries(player.hand ?? {}).filter(([kind, count]) => count && kind !== "gold");
  const points = scene.phase === "over" && player.cards.find(({ card }) => card === "point");
  const cards = player.cards.filter((card) => card !== points).map((card) => html("span", {}, icon(scene.icons.card), `${card.count} ${card.title}`));
  return playerCard(
    player,
    html("b", { class: "score", title: "Points" }, player.score),
    html(
      "div",
      { class: "row facts" },
      term(`facts-${seat}`, inFull, { class: "faint" }, resources, html("span", {}, others.map((fact) => ` · ${fact}`))),
      player.honours.map((name) => term(`${name}-${seat}`, scene.meanings[name], { class: "pill", "data-honour": name }, name)),
    ),
    points && html("b", { class: "point-cards" }, counted(points.count, "point card")),
    seat !== viewer && held.length + cards.length > 0 && html("div", { class: "tally" }, tally(held, scene), cards),
  );
}
