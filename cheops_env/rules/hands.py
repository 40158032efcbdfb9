"""Cards changing hands. Every change goes through here, so the public card count stays sound."""

from cheops_env.components import CARDS, KINDS, RESOURCES
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_gym.native.kernels import inline, kernel


@inline
def resource_count(game: Position, seat: int) -> int:
    total = game.hidden_resources[seat]
    for resource in range(RESOURCES):
        total += game.hands[seat, resource]
    return total


@inline
def card_count(game: Position, seat: int) -> int:
    total = game.hidden_cards[seat]
    for card in range(CARDS):
        total += game.cards[seat, card]
    return total


@inline
def gain(game: Position, seat: int, kind: int, count: int) -> None:
    game.hands[seat, kind] += count
    game.known[seat, kind] += count


@inline
def lose(game: Position, seat: int, kind: int, count: int) -> None:
    game.hands[seat, kind] -= count
    game.known[seat, kind] = max(game.known[seat, kind] - count, 0)


@inline
def show(game: Position, seat: int, kind: int, count: int) -> None:
    """A move has shown everyone that the seat holds at least `count` of `kind`."""
    game.known[seat, kind] = max(game.known[seat, kind], count)


@inline
def take_from_bank(game: Position, seat: int, kind: int, count: int) -> None:
    game.bank[kind] -= count
    gain(game, seat, kind, count)


@inline
def pay_bank(game: Position, seat: int, kind: int, count: int) -> None:
    lose(game, seat, kind, count)
    game.bank[kind] += count


@inline
def hand_over(game: Position, giver: int, taker: int, kind: int, count: int) -> None:
    lose(game, giver, kind, count)
    gain(game, taker, kind, count)


@kernel
def hand_over_unseen(game: Position, giver: int, taker: int, resource: int) -> None:
    """C35: to those who did not see the card, it could have been any resource."""
    game.hands[giver, resource] -= 1
    game.hands[taker, resource] += 1
    for each in range(RESOURCES):
        game.known[giver, each] = max(game.known[giver, each] - 1, 0)


@inline
def can_afford(game: Position, tables: Tables, seat: int, item: int) -> bool:
    has_all = True
    for resource in range(RESOURCES):
        has_all &= game.hands[seat, resource] >= tables.costs[item, resource]
    return has_all


@kernel
def pay_for(game: Position, tables: Tables, seat: int, item: int) -> None:
    for kind in range(KINDS):
        pay_bank(game, seat, kind, tables.costs[item, kind])
