// Cheops: the board's targets, the hand, the costs and the players.

import { showBoard, showLayer, target } from "./board.js";
import { closeDialog, openDialog, renderDialog } from "./cheops-dialogs.js";
import { cardRow, counted, tally, withVerb } from "./cheops-parts.js";
import { button, byId, fill, html, icon, svg } from "./dom.js";

export const title = "Cheops";
export const showsNumbers = false;

/** The verb whose places alone are lit, after a click on its cost. */
let building = null;

export function forget() {
  building = null;
  closeDialog();
}

export function render(table) {
  const context = { ...table, redraw: () => render(table) };
  const { scene, viewer } = context;
  showBoard(scene.board);
  showLayer("targets", targets(context));
  const own = scene.players[viewer];
  fill(byId("controls"), actions(context), own && [hand(own, context), costs(context)], summary(scene));
  fill(byId("players"), scene.players.map((player, seat) => playerCard(player, scene, seat !== viewer)));
  renderDialog(context);
}

/** Make the one choice, or ask which of several. */
function choose(choices, heading, context) {
  if (choices.length === 1) return context.play(choices[0]);
  openDialog({ name: "which", heading, choices }, context);
}

function targets(context) {
  const byPlace = new Map();
  for (const choice of context.choices) {
    if (!choice.route.length || (building && choice.verb !== building)) continue;
    const place = String(choice.route[0]);
    byPlace.set(place, [...(byPlace.get(place) ?? []), choice]);
  }
  return [...byPlace.values()].map((choices) => {
    const [{ verb, route: [[cx, cy]] }] = choices;
    const [seen, hit] = { robber: [33, 41], settle: [12, 22], city: [21, 22], lift: [19, 20] }[verb] ?? [9, 19];
    return target(
      choices.map((choice) => choice.label).join(", or "),
      () => choose(choices, "A road or a ship?", context),
      { class: `place ${verb}`, "data-action": choices.map((choice) => choice.action).join(" ") },
      svg("circle", { class: "hit", cx, cy, r: hit }),
      svg("circle", { class: "mark", cx, cy, r: seen }),
    );
  });
}

function actions(context) {
  const { scene, choices } = context;
  if (!context.play || context.viewer === null) return null;
  const [next] = withVerb(choices, "roll", "end");
  // One button rolls and then ends the turn, and a double click must not do both.
  const advance = (event) => event.detail > 1 || context.play(next);
  const idle = scene.phase === "roll" ? "Roll the dice" : "End the turn";
  const opener = (name, verb, words) => {
    const isOpen = scene.phase === "main" && withVerb(choices, verb).length;
    return button(name, isOpen && (() => openDialog({ name }, context)), { "data-opens": verb }, words);
  };
  return html(
    "div",
    { class: "row actions" },
    button("next", next && advance, { class: "primary", "data-action": next?.action }, next?.label ?? idle),
    opener("bank", "trade", "Bank trade"),
    opener("offer", "give", "Offer"),
  );
}

function hand(player, context) {
  const cards = player.cards.map(({ card, count, title: name, effect }) => {
    const plays = context.choices.filter(({ verb, words }) => verb === card || (verb === "play" && words[0] === card));
    const play = plays.length && (() => choose(plays, "Take all of which resource?", context));
    const attributes = { class: "development", title: effect, "data-action": plays.map((each) => each.action).join(" ") };
    return button(`card-${card}`, play, attributes, icon(context.scene.icons.card), name, count > 1 && ` ×${count}`);
  });
  return html(
    "div",
    { id: "hand" },
    html("h2", {}, context.play ? "Your hand" : `The hand of ${player.name}`),
    cardRow(player.hand, context.scene),
    html("div", { class: "row" }, cards),
  );
}

function costs(context) {
  const rows = context.scene.costs.map(({ item, verb, cost, left }) => {
    const choices = context.scene.phase === "main" ? withVerb(context.choices, verb) : [];
    const isPlaced = choices[0]?.route.length;
    const click = () => {
      if (!isPlaced) return choose(choices, "Lay a block through whom?", context);
      building = building === verb ? null : verb;
      context.redraw();
    };
    const attributes = {
      "aria-pressed": isPlaced ? String(building === verb) : null,
      "data-action": !isPlaced && choices.map((each) => each.action).join(" "),
      title: isPlaced ? "Show only where this fits" : choices.map((each) => each.label).join(", or "),
    };
    const toll = choices[0]?.toll && [" + ", choices[0].toll, icon(context.scene.icons.gold)];
    return button(
      `cost-${item}`,
      choices.length && click,
      attributes,
      html("span", { class: "item" }, item, left !== null && html("small", {}, ` ${left} left`)),
      html("span", { class: "price" }, cost.map((kind) => icon(context.scene.icons[kind])), toll),
    );
  });
  return context.play && html("div", {}, html("h2", {}, "Build"), html("div", { id: "costs" }, rows));
}

function summary(scene) {
  const gauge = (name, [value, max]) =>
    html("div", { class: "gauge" }, html("span", {}, name), html("meter", { value, max }), `${value}/${max}`);
  const bank = Object.entries({ ...scene.bank, card: scene.deck });
  return html(
    "div",
    { id: "summary" },
    html(
      "div",
      { class: "row spread" },
      html("span", {}, scene.turn ? `Turn ${scene.turn}` : "Founding", ` · first to ${scene.target}`),
      html("span", { id: "dice" }, scene.dice.map((face) => icon(scene.icons[face]))),
    ),
    gauge("Pyramid", scene.pyramid),
    gauge("Pharaoh", scene.pharaoh),
    html("div", { class: "tally" }, "Bank", tally(bank, scene)),
  );
}

function playerCard(player, scene, showsHand) {
  const facts = [
    counted(player.resources, "resource"),
    player.gold && `${player.gold}\u00a0gold`,
    player.card_count && counted(player.card_count, "card"),
    player.knights && counted(player.knights, "knight"),
    player.blocks && counted(player.blocks, "block"),
  ].filter(Boolean);
  const held = Object.entries((showsHand && player.hand) || {}).filter(([kind, count]) => count && kind !== "gold");
  const cards = showsHand ? player.cards : [];
  return html(
    "article",
    { class: `player ${player.to_move || player.won ? "current" : ""}` },
    html(
      "h2",
      {},
      icon(player.badge),
      html("span", { class: "name" }, player.name),
      [...player.honours, player.won && "winner"].map((name) => name && html("b", { class: `pill ${name}` }, name)),
      html("b", { class: "score", title: "Points" }, player.score),
    ),
    html("p", { class: "faint" }, facts.join(" · ")),
    held.length + cards.length > 0 &&
      html(
        "div",
        { class: "tally" },
        tally(held, scene),
        cards.map((card) => html("span", {}, icon(scene.icons.card), `${card.count} ${card.title}`)),
      ),
  );
}
