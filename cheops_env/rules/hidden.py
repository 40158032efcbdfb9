"""Hiding what a seat cannot know (C35), and dealing it anew.

A concealed position holds, of each opponent, the cards that all know of and a count of the rest.
Its deck holds every development card that the seat has not seen. Of `glimpsed`, it keeps the
seat's own row.
"""

import numpy as np

from cheops_env.components import CARDS, RESOURCES, Card
from cheops_env.rules.cards import deck_size
from cheops_env.rules.scoring import score
from cheops_env.state import Position
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import MAX_SEATS, PLAYING, fill
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

_DECK = MAX_SEATS


class _Bags(Struct):
    resources: Array = field(np.int8, RESOURCES)
    cards: Array = field(np.int8, CARDS)
    room: Array = field(np.int8, MAX_SEATS + 1)  # For each seat, and then the deck.


@inline
def is_secret(game: Position, card: int) -> bool:
    """C36: `point` cards are shown at the end."""
    return (card != Card.POINT) | (game.status == PLAYING)


@kernel
def conceal(game: Position, tables: Tables, seat: int) -> None:
    """C35: replace the cards that `seat` cannot see with their counts."""
    for steps in range(1, num_players(tables)):
        other = tables.seats_from[seat, steps]
        for resource in range(RESOURCES):
            game.hidden_resources[other] += (
                game.hands[other, resource] - game.known[other, resource]
            )
            game.hands[other, resource] = game.known[other, resource]
        for holder in range(MAX_SEATS):
            fill(game.glimpsed[other, holder], 0)
        for card in range(CARDS):
            held = game.cards[other, card] * is_secret(game, card)
            game.hidden_cards[other] += held
            game.deck[card] += held
            game.cards[other, card] -= held
    if seat != game.active:
        fill(game.new_cards, 0)


@kernel
def deal(game: Position, tables: Tables, seat: int) -> None:
    """Undo `conceal` at random: any cards that fit what `seat` knows."""
    bags = scratch(_Bags)
    _deal_glimpsed(game, seat)
    _deal_resources(game, tables, bags)
    _deal_points(game, tables, bags)
    _deal_other_cards(game)
    if seat != game.active:
        _choose_new_cards(game, bags)


@inline
def forget_thefts(game: Position) -> None:
    """Make `deal` go by the public card count alone, as the first versions of the searches do."""
    for watcher in range(MAX_SEATS):
        for holder in range(MAX_SEATS):
            fill(game.glimpsed[watcher, holder], 0)


@inline
def _deal_glimpsed(game: Position, seat: int) -> None:
    for holder in range(MAX_SEATS):
        for resource in range(RESOURCES):
            game.hands[holder, resource] += game.glimpsed[seat, holder, resource]
            game.hidden_resources[holder] -= game.glimpsed[seat, holder, resource]


@inline
def _draw(game: Position, bag: Array) -> int:
    drawn = chance.pick(game.card_stream, bag)
    bag[drawn] -= 1
    return drawn


@kernel
def _deal_resources(game: Position, tables: Tables, bags: _Bags) -> None:
    """Whatever is not in the bank and not known to be in a hand is among the hidden cards."""
    for resource in range(RESOURCES):
        bags.resources[resource] = tables.bank[resource] - game.bank[resource]
        for seat in range(MAX_SEATS):
            bags.resources[resource] -= game.hands[seat, resource]
    for seat in range(MAX_SEATS):
        for _ in range(game.hidden_resources[seat]):
            game.hands[seat, _draw(game, bags.resources)] += 1
        game.hidden_resources[seat] = 0


@inline
def _would_have_won(game: Position, tables: Tables, seat: int) -> bool:
    """With one more point. B7: the longest road may have come to it on another's turn."""
    may_be_new = seat == game.longest_road and seat != game.active
    return score(game, tables, seat) + 1 - may_be_new * tables.road_points >= tables.target


@kernel
def _deal_points(game: Position, tables: Tables, bags: _Bags) -> None:
    """Put each unseen `point` card in a random free place, but not where it would have won."""
    if not is_secret(game, Card.POINT):
        return
    fill(bags.room, 0)
    bags.room[_DECK] = deck_size(game)
    for _ in range(game.deck[Card.POINT]):
        has_room = bags.room[_DECK] > 0
        for seat in range(num_players(tables)):
            bags.room[seat] = 0 if _would_have_won(game, tables, seat) else game.hidden_cards[seat]
            has_room |= bags.room[seat] > 0
        if not has_room:  # B7: a position that was set up may have anyone waiting to win.
            for seat in range(num_players(tables)):
                bags.room[seat] = game.hidden_cards[seat] if seat != game.active else 0
        holder = _draw(game, bags.room)
        if holder != _DECK:
            game.deck[Card.POINT] -= 1
            game.hidden_cards[holder] -= 1
            game.cards[holder, Card.POINT] += 1


@kernel
def _deal_other_cards(game: Position) -> None:
    points, game.deck[Card.POINT] = game.deck[Card.POINT], 0
    for seat in range(MAX_SEATS):
        for _ in range(game.hidden_cards[seat]):
            game.cards[seat, _draw(game, game.deck)] += 1
        game.hidden_cards[seat] = 0
    game.deck[Card.POINT] = points


@kernel
def _choose_new_cards(game: Position, bags: _Bags) -> None:
    for card in range(CARDS):
        bags.cards[card] = game.cards[game.active, card]
    for _ in range(game.bought):
        game.new_cards[_draw(game, bags.cards)] += 1
