"""Words for why an action is illegal. The kernels decide; this only explains."""

from typing import Any

from cheops_env.actions import Verb
from cheops_env.components import KIND_NAMES, SUPPLIED_ITEMS, Card, Item
from cheops_env.options import HexOptions
from cheops_env.ruleset import Ruleset
from cheops_env.state import Phase

_CARDS = {
    Verb.KNIGHT: Card.KNIGHT,
    Verb.ROADS: Card.ROADS,
    Verb.PLENTY: Card.PLENTY,
    Verb.MONOPOLY: Card.MONOPOLY,
}
_PURCHASES = {
    Verb.SETTLE: Item.SETTLEMENT,
    Verb.CITY: Item.CITY,
    Verb.ROAD: Item.ROAD,
    Verb.SHIP: Item.SHIP,
    Verb.BLOCK: Item.BLOCK,
    Verb.BUY: Item.CARD,
}
_PIECES = {Verb.ROAD, Verb.SHIP}
_EXPECTED: dict[Phase, tuple[str, set[Verb]]] = {
    Phase.FOUND_SETTLEMENT: ("found a settlement", {Verb.SETTLE}),
    Phase.FOUND_PIECE: ("place a road or a ship at the new settlement", _PIECES),
    Phase.ROLL: ("roll, or play a card", {Verb.ROLL, *_CARDS}),
    Phase.DISCARD: ("discard", {Verb.DISCARD}),
    Phase.ROBBER: ("move the robber", {Verb.ROBBER}),
    Phase.STEAL: ("choose whom to steal from", {Verb.STEAL}),
    Phase.MAIN: (
        "build, trade, play a card or end the turn",
        {Verb.END, Verb.TRADE, Verb.GIVE, Verb.LIFT, *_CARDS, *_PURCHASES},
    ),
    Phase.FREE_PIECE: ("place a free road or ship", _PIECES),
    Phase.PLENTY: ("take a resource", {Verb.TAKE}),
    Phase.PLACE_SHIP: ("place the lifted ship", {Verb.SHIP}),
    Phase.DRAFT: ("finish or cancel the draft", {Verb.GIVE, Verb.WANT, Verb.OFFER, Verb.CANCEL}),
    Phase.ANSWER: ("accept or reject the offer", {Verb.ACCEPT, Verb.REJECT, Verb.COUNTER}),
    Phase.DEAL: ("choose a partner, or cancel", {Verb.DEAL, Verb.CANCEL}),
}
_PIECE = (
    "a free side {}, at their building or at their piece on a corner with no building (C2, C10)"
)
_NEEDS = {
    Verb.BUY: "the deck is empty",
    Verb.ROADS: "they have no road or ship that could be placed (C20)",
    Verb.PLENTY: "the bank has no resource (C21)",
    Verb.BLOCK: "a block is laid from their own building on the rim, or, only without one, "
    "through a linked opponent's for 1 gold (C29)",
    Verb.TRADE: "a trade needs enough cards for the rate, and another kind that the bank has; "
    "through an opponent, also a linked harbour with a better rate, and 1 gold (C22, C24)",
    Verb.GIVE: "they can give only what they hold, up to `offer_size` cards, "
    "and no kind that they want (C25)",
    Verb.WANT: "they can want up to `offer_size` cards, and no kind that they give (C25)",
    Verb.OFFER: "an offer must want at least one card (C25)",
    Verb.ACCEPT: "they lack the cards that the offer wants (C26)",
    Verb.DEAL: "that seat has not accepted (C26)",
    Verb.DISCARD: "they hold none of that resource",
    Verb.STEAL: "a victim needs a building on the robber's hex, and a resource (C17)",
    Verb.TAKE: "the bank has none of that resource",
    Verb.ROBBER: "the robber must go to another land hex (C17)",
    Verb.SETTLE: "a settlement needs a land corner at their road or ship, "
    "with no building on it or one side away (C9, C11)",
    Verb.CITY: "a city must replace one of their settlements (C11)",
    Verb.ROAD: "a road needs " + _PIECE.format("of a land hex"),
    Verb.SHIP: "a ship needs " + _PIECE.format("along water"),
    Verb.LIFT: "once a turn, they may lift a ship of theirs that was not placed in it, "
    "has an open end, and has somewhere else to go (C12)",
}
_NEEDS_IN_PHASE = {
    Phase.FOUND_SETTLEMENT: "a founding settlement needs a start corner while one is left, "
    "with no building on it or one side away (C7, C9)",
    Phase.FOUND_PIECE: "the piece must touch the new settlement, and fit its side (C2, C7)",
    Phase.PLACE_SHIP: "the ship needs another side, which is " + _PIECE.format("along water"),
}

# B2: the same without ships, gold and shared harbours.
_BASE_DECISIONS = {
    Phase.FOUND_PIECE: "place a road at the new settlement",
    Phase.FREE_PIECE: "place a free road",
}
_BASE_NEEDS = {
    Verb.ROADS: "they have no road that could be placed (C20)",
    Verb.TRADE: "a trade needs enough cards for the rate, and another kind that the bank has (C22)",
    Verb.SETTLE: "a settlement needs a corner at their road, "
    "with no building on it or one side away (C9, C11)",
    Verb.ROAD: "a road needs a free side, at their building or at their road on a corner with no "
    "building (C10)",
}
_BASE_NEEDS_IN_PHASE = {
    Phase.FOUND_SETTLEMENT: "a settlement needs a corner with no building on it or one side away "
    "(B4, C9)",
    Phase.FOUND_PIECE: "the road must touch the new settlement (B4)",
}

# C38.
_COUNTER_DECISIONS = {Phase.ANSWER: "accept, reject or counter the offer"}
_COUNTER_NEEDS = {
    Verb.WANT: "a draft begins with a card to give; then " + _NEEDS[Verb.WANT],
    Verb.DEAL: "that seat has rejected, or they lack the cards that its counter-offer wants "
    "(C26, C38)",
}


def why_illegal(record: Any, verb: Verb, options: HexOptions) -> str:
    """Explain why an action is not legal.

    Args:
        record: The NumPy record of a game in play.
        verb: The verb of an action that is illegal there.
        options: The game's options.

    Returns:
        The reason, as a clause.
    """
    phase, rules = Phase(record["phase"]), options.rules
    (decision, verbs), needs, needs_in_phase = _EXPECTED[phase], _NEEDS, _NEEDS_IN_PHASE
    if not rules.has_scenario:
        decision = _BASE_DECISIONS.get(phase, decision)
        needs, needs_in_phase = needs | _BASE_NEEDS, _BASE_NEEDS_IN_PHASE
    if options.counter_offers:
        decision, needs = _COUNTER_DECISIONS.get(phase, decision), needs | _COUNTER_NEEDS
    if verb not in verbs:
        return f"they must now {decision}"
    if verb is Verb.LIFT and not options.ship_moves:
        return "ships move only with the option `ship_moves` (C12)"
    if verb is Verb.GIVE and phase is Phase.MAIN and record["offers_made"] >= options.max_offers:
        return f"`max_offers` allows {options.max_offers} drafts a turn (C27)"
    return (
        (verb in _CARDS and _card_fault(record, _CARDS[verb]))
        or (verb in _PURCHASES and _purchase_fault(record, rules, _PURCHASES[verb]))
        or needs_in_phase.get(phase)
        or needs[verb]
    )


def _card_fault(record: Any, card: Card) -> str | None:
    held = record["cards"][record["active"], card]
    if held == 0:
        return f"they hold no {card.name.lower()} card"
    if record["card_played"]:
        return "they have already played a card this turn (C18)"
    return "they bought that card this turn (C18)" if held == record["new_cards"][card] else None


def _purchase_fault(record: Any, rules: Ruleset, item: Item) -> str | None:
    seat, name, cost = record["active"], item.name.lower(), rules.price(item)
    if item < SUPPLIED_ITEMS and record["supply"][seat, item] == 0:
        return f"they have no {name} left in their supply (C5)"
    lacking = [kind for kind in cost if record["hands"][seat, KIND_NAMES.index(kind)] < cost[kind]]
    if lacking and record["phase"] == Phase.MAIN:
        price = ", ".join(f"{count} {kind}" for kind, count in cost.items())
        return f"a {name} costs {price}, and they are short of {' and '.join(lacking)}"
    return None
