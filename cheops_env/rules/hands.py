"""Cards changing hands. Every change goes through here, so the public card count stays sound."""

from cheops_env.components import CARDS, KINDS, RESOURCES
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native import bits, simd
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array

ALL_KINDS = (1 << KINDS) - 1
_ALL_HANDS = MAX_SEATS * KINDS


@inline
def resource_count(game: Position, seat: int) -> int:
    """How many resources a seat holds, concealed ones included. Gold is not one."""
    total = game.hidden_resources[seat]
    for resource in range(RESOURCES):
        total += game.hands[seat, resource]
    return total


@inline
def card_count(game: Position, seat: int) -> int:
    """How many unplayed development cards a seat holds, concealed ones included."""
    total = game.hidden_cards[seat]
    for card in range(CARDS):
        total += game.cards[seat, card]
    return total


@inline
def resource_counts(game: Position) -> simd.Vector:
    """`resource_count` of every seat at once."""
    total = simd.load(game.hidden_resources, MAX_SEATS)
    for resource in range(RESOURCES):
        total = total + simd.column(game.hands, resource)
    return total


@inline
def card_counts(game: Position) -> simd.Vector:
    """`card_count` of every seat at once."""
    total = simd.load(game.hidden_cards, MAX_SEATS)
    for card in range(CARDS):
        total = total + simd.column(game.cards, card)
    return total


@inline
def gain(game: Position, seat: int, kind: int, count: int) -> None:
    """Add cards to a hand, in everyone's sight."""
    game.hands[seat, kind] += count
    game.known[seat, kind] += count


@inline
def lose(game: Position, seat: int, kind: int, count: int) -> None:
    """Take cards out of a hand, in everyone's sight."""
    game.hands[seat, kind] -= count
    show(game, seat, kind, count)
    game.known[seat, kind] -= count


@inline
def show(game: Position, seat: int, kind: int, count: int) -> None:
    """A move has shown everyone that the seat holds at least `count` of `kind`."""
    news = count - game.known[seat, kind]
    if news > 0:
        game.known[seat, kind] = count
        # These may be the very cards that a theft had shown to one seat alone.
        for watcher in range(MAX_SEATS):
            game.glimpsed[watcher, seat, kind] = max(game.glimpsed[watcher, seat, kind] - news, 0)


@inline
def take_from_bank(game: Position, seat: int, kind: int, count: int) -> None:
    """Move cards from the bank, which has them, to a seat."""
    game.bank[kind] -= count
    gain(game, seat, kind, count)


@inline
def pay_everyone(game: Position, owed: Array) -> bool:
    """Pay all that is `owed`, by seat and kind, if the bank can. Return whether it did."""
    left = simd.load(game.bank, KINDS)
    for seat in range(MAX_SEATS):
        left = left - simd.load(owed[seat], KINDS)
    if simd.at_least(left, 0) != ALL_KINDS:
        return False
    simd.store(game.bank, left)
    gains = simd.load(owed, _ALL_HANDS)
    simd.store(game.hands, simd.load(game.hands, _ALL_HANDS) + gains)
    simd.store(game.known, simd.load(game.known, _ALL_HANDS) + gains)
    return True


@inline
def pay_bank(game: Position, seat: int, kind: int, count: int) -> None:
    """Move cards from a seat, which has them, to the bank."""
    lose(game, seat, kind, count)
    game.bank[kind] += count


@inline
def hand_over(game: Position, giver: int, taker: int, kind: int, count: int) -> None:
    """Move cards between two seats, in everyone's sight."""
    lose(game, giver, kind, count)
    gain(game, taker, kind, count)


@kernel
def hand_over_unseen(game: Position, giver: int, taker: int, resource: int) -> None:
    """C35, C36: the two seats see the card. To the others, it could have been any resource."""
    game.hands[giver, resource] -= 1
    game.hands[taker, resource] += 1
    for each in range(RESOURCES):
        was_known, glimpsed = game.known[giver, each] > 0, game.glimpsed[:, giver, each]
        game.known[giver, each] -= was_known
        for watcher in range(MAX_SEATS):
            may_be_gone = watcher != taker or each == resource
            glimpsed[watcher] = max(glimpsed[watcher] + was_known - may_be_gone, 0)
    game.glimpsed[giver, taker, resource] += 1


@inline
def hand_of(game: Position, seat: int) -> simd.Vector:
    """A seat's cards of each kind, as one vector."""
    return simd.load(game.hands[seat], KINDS)


@inline
def kinds_in(cards: Array) -> int:
    """The kinds of which a hand or the bank has a card, as a bit set."""
    return simd.at_least(simd.load(cards, KINDS), 1)


@inline
def holds(game: Position, seat: int, cards: Array) -> bool:
    """Whether a seat has at least `cards` of each kind."""
    return simd.at_least(hand_of(game, seat), simd.load(cards, KINDS)) == ALL_KINDS


@inline
def can_afford(game: Position, tables: Tables, seat: int, item: int) -> bool:
    """Whether a seat holds the cost of an `Item`."""
    return holds(game, seat, tables.costs[item])


@kernel
def pay_for(game: Position, tables: Tables, seat: int, item: int) -> None:
    """Pay the bank the cost of an `Item`."""
    cost = simd.load(tables.costs[item], KINDS)
    unknown = ALL_KINDS & ~simd.at_least(simd.load(game.known[seat], KINDS), cost)
    while unknown:
        kind, unknown = bits.pop_lowest(unknown)
        show(game, seat, kind, tables.costs[item, kind])
    simd.store(game.known[seat], simd.load(game.known[seat], KINDS) - cost)
    simd.store(game.hands[seat], hand_of(game, seat) - cost)
    simd.store(game.bank, simd.load(game.bank, KINDS) + cost)
