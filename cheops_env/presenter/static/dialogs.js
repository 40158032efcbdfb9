// The dialogs of Cheops. The server checks every move that they send.

import { dropDraft, pickedCounts, pickedMoves, pickers, takeBackButton, total } from "./drafts.js";
import { cardButtons, cardRow, choiceButton, tally, withVerb } from "./parts.js";
import { clearAdvice } from "../advice.js";
import { button, byId, counted, fill, html, icon } from "../dom.js";

/** The dialog that the person opened. Others open because the game asks for them. */
let opened = null;

/** The moves that the open dialog asks about. */
export const choicesInQuestion = () => opened?.choices ?? [];

export function closeDialog() {
  opened = null;
  dropDraft();
}

export function openDialog(dialog, context) {
  if (dialog?.name !== opened?.name) dropDraft();
  opened = dialog;
  clearAdvice();
  context.redraw();
  byId("dialog").querySelector("button:not([aria-disabled])")?.focus({ preventScroll: true });
}

export function renderDialog(context) {
  const dialog = byId("dialog");
  const { scene, choices } = context;
  const build = OPENED[opened?.name] ?? (choices.length && ASKED[scene.phase]);
  if (!build) {
    dialog.close();
    return fill(dialog);
  }
  const [heading, ...content] = build(context);
  const reminder = html("div", { class: "tally reminder" }, "You hold", tally(Object.entries(handOf(context)), scene));
  fill(dialog, html("h2", { id: "dialog-title" }, heading), content, reminder);
  dialog.open = true;
}

const note = (...words) => html("p", { class: "faint" }, words);
const buttons = (...children) => html("div", { class: "row" }, children);
const close = (context) => button("close", () => openDialog(null, context), {}, "Close");
const handOf = ({ scene, viewer }) => scene.players[viewer].hand;
const held = (counts) => Object.fromEntries(Object.entries(counts).filter(([, count]) => count));
const resources = ({ gold, ...others }) => others;

function only(verb, context, attributes, words) {
  return choiceButton(withVerb(context.choices, verb)[0] ?? context.why(verb), context, attributes, words);
}

function victims(context) {
  return withVerb(context.choices, "steal").map((choice) => {
    const player = context.scene.players[choice.words[0]];
    const facts = html("small", {}, `${counted(player.score, "point")}, ${counted(player.resources, "resource")}`);
    return choiceButton(choice, context, { class: "wide" }, icon(player.badge), choice.label, facts);
  });
}

/** A button for each seat that accepted or countered, with what a deal with it would move. */
function partners(context) {
  const { scene, choices } = context;
  return scene.players.map((player, seat) => {
    const choice = withVerb(choices, "deal").find(({ words }) => Number(words[0]) === seat);
    const hasCountered = scene.countered.includes(seat);
    if (!choice && !hasCountered) return null;
    const [get, give] = scene.terms[seat].map((side) => tally(Object.entries(held(side)), scene));
    return choiceButton(
      choice ?? "You lack the cards that this counter-offer wants.",
      context,
      { class: "wide", "data-key": `deal-${seat}`, "aria-label": choice?.label },
      icon(player.badge),
      `${player.name} ${hasCountered ? "counters" : "accepts"}`,
      html("small", {}, counted(player.score, "point")),
      html("span", { class: "tally deal" }, "You give", give, "and get", get),
    );
  });
}

function terms(giving, getting, { scene }) {
  const side = (words, counts) => html("div", {}, note(words), cardRow(held(counts), scene));
  return html("div", { class: "row terms" }, side("You give", giving), side("You get", getting));
}

function offer(context) {
  const { scene } = context;
  const [give, want] = [pickedCounts("give", scene.draft[0]), pickedCounts("want", scene.draft[1])];
  const isCounter = context.viewer !== scene.active;
  const moves = [...(scene.phase === "answer" ? ["counter"] : []), ...pickedMoves(), "offer"];
  const isFull = (side) => total(side) >= scene.offer_size && `Each side takes up to ${counted(scene.offer_size, "card")}.`;
  const isOn = (side, kind) => side[kind] > 0 && "No kind can be on both sides.";
  const lacks = (kind) => give[kind] >= handOf(context)[kind] && `You hold no ${give[kind] ? "more " : ""}${kind}.`;
  const send = total(give) && total(want) ? () => context.playAll(moves) : "Pick a card for each side.";
  return [
    isCounter ? `Your counter-offer to ${scene.players[scene.active].name}` : "Offer a trade to the others",
    note("You give (click a card to add one)"),
    pickers("give", give, (kind) => lacks(kind) || isOn(want, kind) || isFull(give), context),
    note("You get"),
    pickers("want", want, (kind) => isOn(give, kind) || isFull(want), context),
    buttons(
      button("send", send, { class: "primary" }, isCounter ? "Counter" : "Offer"),
      takeBackButton(context),
      // A game that was saved in a terminal may be in the middle of a draft.
      scene.phase === "draft" ? only("cancel", context, {}, "Cancel") : close(context),
    ),
  ];
}

function discard(context) {
  const hand = resources(handOf(context));
  const chosen = pickedCounts("discard", Object.fromEntries(Object.keys(hand).map((kind) => [kind, 0])));
  const missing = context.scene.players[context.viewer].discards - total(chosen);
  const whyNot = (kind) => (chosen[kind] >= hand[kind] ? `You hold no ${chosen[kind] ? "more " : ""}${kind}.` : !missing && "That is enough.");
  return [
    missing ? `Pick ${missing} more to discard` : "Discard these?",
    pickers("discard", chosen, whyNot, context),
    buttons(
      button("send", missing ? `Pick ${missing} more.` : () => context.playAll(pickedMoves()), { class: "primary" }, "Discard"),
      takeBackButton(context),
    ),
  ];
}

function bank(context) {
  const { scene, choices } = context;
  const deal = ({ words, host }) => `${words[0]} ${host ?? ""}`.trim();
  const trades = withVerb(choices, "trade");
  const deals = new Map(trades.map((trade) => [deal(trade), trade]));
  const chosen = opened.deal ?? [...deals.keys()][0];
  const rows = [...deals].map(([key, { words: [kind], rate, host, toll }]) =>
    button(
      `deal-${key}`,
      () => openDialog({ name: "bank", deal: key }, context),
      { class: "wide", "aria-pressed": String(key === chosen), "data-deal": key },
      icon(scene.icons[kind]),
      `${rate} ${kind}`,
      host !== undefined && html("small", {}, `and ${toll} gold to ${scene.players[host].name}, for the harbour`),
    ),
  );
  const rates = Object.entries(scene.rates).map(([kind, rate]) => [kind, `${rate}:1`]);
  const ones = Object.fromEntries(Object.keys(scene.bank).map((kind) => [kind, 1]));
  return [
    "Trade with the bank",
    note("You give"),
    html("div", { class: "row" }, rows),
    note("You get (click a card to trade)"),
    cardButtons(ones, trades.filter((trade) => deal(trade) === chosen), "You get another kind, and one that the bank has.", context, 1),
    html("div", { class: "tally" }, "Rates", tally(rates, scene)),
    buttons(close(context)),
  ];
}

const OPENED = {
  bank,
  offer,
  which: (context) => [
    opened.heading,
    opened.note && note(opened.note),
    buttons(
      opened.choices.map((choice) => choiceButton(choice, context, { class: "primary" })),
      close(context),
    ),
  ],
};

const ASKED = {
  draft: offer,
  discard,
  plenty: (context) => [
    "Take a free resource",
    note("The bank holds:"),
    cardButtons(resources(context.scene.bank), context.choices, context.why("take"), context),
  ],
  steal: (context) => ["Steal a card", victims(context)],
  answer: (context) => [
    `An offer from ${context.scene.players[context.scene.active].name}`,
    terms(...context.scene.terms[context.viewer], context),
    buttons(
      only("accept", context, { class: "primary" }, "Accept"),
      only("reject", context, {}, "Decline"),
      withVerb(context.choices, "counter").length > 0 && button("counter", () => openDialog({ name: "offer" }, context), {}, "Counter"),
    ),
  ],
  deal: (context) => ["Choose whom to trade with", partners(context), buttons(only("cancel", context, {}, "Withdraw the offer"))],
};
