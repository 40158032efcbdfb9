"""What a seat sees, as one text. All of it comes from a `View`, which holds no secret."""

from collections.abc import Iterable

import numpy as np

from cheops_env.components import (
    BANK_RATE,
    BLACK_BLOCKS,
    CARD_NAMES,
    KIND_NAMES,
    PYRAMID_BLOCKS,
    Item,
)
from cheops_env.state import NOWHERE, Answer, Phase
from cheops_env.summary import Counts, Offer, Player, caption, hidden_resources, in_words
from cheops_env.words.meanings import meaning, shortcuts
from cheops_env.words.places import corner_words, hex_words, side_words
from cheops_env.words.rules import founding_order
from cheops_env.words.shorthand import shorten
from cheops_env.words.sight import Sight
from pharaoh_gym.state import View, telling
from pharaoh_gym.state.telling import listed


def describe(view: View) -> str:
    """All that the seat knows, what has happened since it last decided, and its legal moves."""
    sight = Sight(view)
    return telling.paragraphs(
        _heading(sight),
        telling.latest_moves(view, shorten),
        _board(sight),
        *(_player(sight, seat) for seat in range(view.game.num_players)),
        _turn(sight),
        telling.legal_moves(view, lambda move: meaning(move, sight)) + shortcuts(sight),
    )


def _heading(sight: Sight) -> list[str]:
    view, options = sight.view, sight.options
    return [
        f"You are seat {view.seat} in {view.game.name.title()}, with {options.players} players. "
        f"The target is {options.target} points."
    ]


def _board(sight: Sight) -> list[str]:
    board, summary = sight.board, sight.summary
    harbours = (
        f"`{harbour.trade}` at {side_words(board, side)}"
        for harbour, side in zip(board.map.harbours, board.harbour_sides, strict=True)
    )
    land = (hex_words(board, index) for index in np.flatnonzero(board.hex_is_land).tolist())
    pyramid = (
        f"Pyramid: {len(summary.blocks)} of {PYRAMID_BLOCKS} blocks. "
        f"The pharaoh has laid {summary.black_blocks} of his {BLACK_BLOCKS}."
    )
    return [
        *[f"Land: {listed(land)}."] * sight.options.shuffle,  # Otherwise the rules have it.
        f"Harbours: {listed(harbours)}.",
        f"Robber: {hex_words(board, summary.robber)}.",
        *[pyramid] * sight.rules.has_scenario,
        f"Bank: {in_words(summary.bank)}.",
        f"Deck: {summary.deck} cards. With the opponents' unseen cards, it holds "
        f"{in_words(sight.counts(CARD_NAMES, sight.fields['deck']))}.",
    ]


def _player(sight: Sight, seat: int) -> list[str]:
    board, rules, player = sight.board, sight.rules, sight.summary.players[seat]

    def buildings(corners: Iterable[int]) -> str:
        return listed(f"{corner} ({corner_words(board, corner)})" for corner in corners)

    def sides(indices: Iterable[int]) -> str:
        return listed(side_words(board, side) for side in indices)

    honours = ["largest army" if honour == "army" else honour for honour in player.honours]
    facts = [
        f"score {player.score}",
        *[f"blocks {player.blocks}"] * rules.has_scenario,
        f"knights {player.knights}",
        *[f"road length {player.road_length}"] * bool(rules.points.longest_road),
    ]
    supply = zip(list(Item)[: rules.supplied_items], sight.fields["supply"][seat], strict=False)
    lines = {
        "Hand": _hand(sight, seat),
        "Development cards": _cards(player),
        "Settlements": buildings(player.settlements),
        "Cities": buildings(player.cities),
        "Roads": sides(player.roads),
        "Ships": sides(player.ships),
        "Left to build": listed(f"{count} {item.name.lower()}" for item, count in supply)
        if player.is_open
        else "none",
        "Your bank rates" if player.is_open else "Your link to them gives": _access(sight, seat),
        "Still to discard": str(player.discards or "none"),
    }
    shown = (f"  {label}: {words}." for label, words in lines.items() if words != "none")
    return [f"{sight.names[seat]}: {listed(facts + honours)}.", *shown]


def _hand(sight: Sight, seat: int) -> str:
    player = sight.summary.players[seat]
    if not player.is_open:
        hand = in_words(player.hand | {"unseen resources": hidden_resources(player)})
        glimpsed = sight.counts(KIND_NAMES, sight.fields["glimpsed"][sight.view.seat, seat])
        if any(glimpsed.values()):
            return f"{hand}. From thefts, you know that the unseen include {in_words(glimpsed)}"
        return hand
    known = sight.counts(sight.rules.kind_names, sight.fields["known"][seat])
    counted = "all of it" if known == player.hand else in_words(known)
    return f"{in_words(player.hand)}. The opponents can count {counted}"


def _cards(player: Player) -> str:
    unseen = player.card_count - sum(player.cards.values())
    return in_words(player.cards | {"unseen": unseen}, "none")


def _access(sight: Sight, seat: int) -> str:
    """The harbours and the rim at that seat's buildings, as far as the observer can use them."""
    if seat != sight.view.seat and not sight.rules.has_scenario:
        return "none"
    rates = sight.rates(seat)
    usual = max(rates.values())
    better = [f"{rate}:1 for {kind}" for kind, rate in rates.items() if rate < usual]
    if seat == sight.view.seat:
        return listed([f"{usual}:1", *better])
    harbours = [f"{usual}:1"] * (usual < BANK_RATE) + better
    return listed(harbours + ["the rim"] * sight.reaches_rim(seat))


def _turn(sight: Sight) -> list[str]:
    view, summary, names = sight.view, sight.summary, sight.names
    waiting = f"{caption(view, summary, names)}."
    if view.is_over:
        return [waiting]
    if summary.turn == 0:
        founded = sum(len(player.settlements) for player in summary.players)
        later = founding_order(sight.options)[founded + (summary.phase == Phase.FOUND_SETTLEMENT) :]
        return [f"Founding. {waiting} Seats that found after this, in order: {listed(later)}."]
    whose = f"Turn {summary.turn} of at most {sight.options.max_turns}: {names[summary.active]}."
    return [whose, " ".join(_turn_so_far(sight)), *_offers(sight), waiting]


def _turn_so_far(sight: Sight) -> Iterable[str]:
    fields, options, board = sight.fields, sight.options, sight.board
    yield f"Rolled {sum(sight.summary.dice)}." if fields["rolled"] else "Not rolled yet."
    if fields["card_played"]:
        yield "A development card was played this turn."
    if fields["bought"]:
        new_cards = in_words(sight.counts(CARD_NAMES, fields["new_cards"]), "unseen")
        yield f"Development cards bought this turn: {fields['bought']} ({new_cards})."
    if options.max_offers:
        yield f"Offers used: {fields['offers_made']} of {options.max_offers}."
    if fields["placed_count"]:
        placed = sorted(fields["placed_ships"][: fields["placed_count"]].tolist())
        yield f"Ships placed this turn: {listed(side_words(board, side) for side in placed)}."
    if fields["lifted"] != NOWHERE:
        yield f"The ship on {side_words(board, fields['lifted'])} is lifted."
    elif fields["ship_moved"]:
        yield "A ship was moved this turn."
    if fields["remaining"]:
        yield f"Free picks left: {fields['remaining']}."


def _offers(sight: Sight) -> Iterable[str]:
    """The offer on the table, and under `counter_offers` this turn's earlier ones."""
    summary, names = sight.summary, sight.names
    active, earlier = names[summary.active], list(summary.offers)
    is_open = summary.phase in (Phase.DRAFT, Phase.ANSWER, Phase.DEAL)
    newest = earlier.pop() if is_open and earlier else None
    for offer in earlier:
        if summary.active not in offer.terms:
            yield f"Earlier, {active} dropped a draft."
        else:
            end = "No deal" if offer.partner is None else f"Deal with {names[offer.partner]}"
            terms = _terms(*offer.terms[summary.active])
            yield f"Earlier offer by {active}, who {terms}. {_answers(offer, sight)} {end}."

    terms = _terms(summary.give, summary.want)
    drafter = sight.view.to_move if summary.phase == Phase.DRAFT else None
    if drafter == summary.active:
        yield f"In the draft so far, {active} {terms}."
    elif newest:
        yield f"Offer by {active}, who {terms}. {_answers(newest, sight, drafter)}"
    elif is_open:
        accepted = (name for seat, name in enumerate(names) if sight.fields["accepted"] >> seat & 1)
        yield f"Offer by {active}, who {terms}. Accepted by: {listed(accepted)}."


def _answers(offer: Offer, sight: Sight, drafter: int | None = None) -> str:
    said = []
    for seat, answer in offer.answers.items():
        words = f"{answer.name.lower()}s"
        if answer == Answer.COUNTER:
            terms = _terms(*offer.terms.get(seat, ({}, {})))
            words += f", and {'in the draft so far ' * (seat == drafter)}{terms}"
        said.append(f"{sight.names[seat]} {words}")
    return f"Answers: {'; '.join(said) or 'none'}."


def _terms(give: Counts, want: Counts) -> str:
    return f"gives {in_words(give)} and gets {in_words(want)}"
