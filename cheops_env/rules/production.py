"""What the dice pay (C14)."""

from cheops_env.board import NONE
from cheops_env.components import KINDS
from cheops_env.rules.hands import pay_everyone, take_from_bank
from cheops_env.rules.shuffling import number_at, terrain_at
from cheops_env.state import CORNER_WORDS, ROBBER_NUMBER, Position
from cheops_env.tables import Tables
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel


@inline
def income_row(number: int) -> int:
    """The row of `game.income` that says what `number` pays now. A 7 has none."""
    return number - 2 - (number > ROBBER_NUMBER)


@inline
def shares_in(game: Position, tables: Tables, seat: int, place: int) -> int:
    """C14: a hex pays 1 to each settlement on it, and 2 to each city."""
    shares = 0
    for word in range(CORNER_WORDS):
        buildings = game.buildings[seat, word] & tables.corners_of_hex[place, word]
        shares += bits.count(buildings) + bits.count(buildings & game.cities[word])
    return shares


@kernel
def recount_income(game: Position, tables: Tables, place: int, sign: int) -> None:
    """Add a hex's payments to `game.income`, or with a `sign` of -1 take them out."""
    if number_at(game, tables, place):
        roll, kind = income_row(number_at(game, tables, place)), terrain_at(game, tables, place)
        for seat in range(MAX_SEATS):
            game.income[roll, seat, kind] += sign * shares_in(game, tables, seat, place)


@kernel
def add_share(game: Position, tables: Tables, seat: int, corner: int) -> None:
    """A new settlement or city earns one more card from each of its hexes without the robber."""
    for place in tables.corner_hexes[corner]:
        if place != NONE and number_at(game, tables, place) and place != game.robber:
            roll = income_row(number_at(game, tables, place))
            game.income[roll, seat, terrain_at(game, tables, place)] += 1


@inline
def _total_owed(game: Position, roll: int, kind: int) -> int:
    total = 0
    for seat in range(MAX_SEATS):
        total += game.income[roll, seat, kind]
    return total


@kernel
def produce(game: Position, number: int) -> None:
    """C14: if the bank cannot pay everyone a kind, it pays only a seat that alone is owed it."""
    roll = income_row(number)
    if pay_everyone(game, game.income[roll]):
        return
    for kind in range(KINDS):
        total = _total_owed(game, roll, kind)
        if total <= game.bank[kind]:
            for seat in range(MAX_SEATS):
                take_from_bank(game, seat, kind, game.income[roll, seat, kind])
        else:
            for seat in range(MAX_SEATS):
                if game.income[roll, seat, kind] == total:
                    take_from_bank(game, seat, kind, game.bank[kind])
