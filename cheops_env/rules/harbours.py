"""Trade with the bank, at one's own rates or through an opponent's harbours (C22, C24)."""

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import KINDS, Kind
from cheops_env.rules.hands import hand_of, hand_over, kinds_in, pay_bank, take_from_bank
from cheops_env.rules.listing import allow_moves
from cheops_env.rules.routes import perks
from cheops_env.state import RIM, Position
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import MAX_SEATS, Choices
from pharaoh_gym.native import bits, simd
from pharaoh_gym.native.kernels import inline, kernel

HARBOUR_TOLL = 1
_TOLL = np.array([HARBOUR_TOLL * (kind == Kind.GOLD) for kind in Kind], np.int8)
_HARBOURS = (1 << RIM) - 1


@inline
def rate(game: Position, tables: Tables, seat: int, host: int, kind: int) -> int:
    """How many of `kind` buy one card at the harbours of `host`, who may be the seat itself."""
    return tables.rates[perks(game, seat, host), kind]


@inline
def trade_index(steps: int, give: int, get: int) -> int:
    """A trade's place in `Tables.index`. The host is `steps` turns after the trader."""
    return (steps * KINDS + give) * KINDS + get


@inline
def trade_parts(index: int) -> tuple[int, int, int]:
    """The reverse of `trade_index`."""
    return index // KINDS**2, index // KINDS % KINDS, index % KINDS


@inline
def _rates(game: Position, tables: Tables, host: int) -> simd.Vector:
    return simd.load(tables.rates[perks(game, game.active, host)], KINDS)


@inline
def list_trades(game: Position, tables: Tables, legal: Choices) -> None:
    """C22, C24: the active seat's exchanges, at its own rates and at linked harbours."""
    seat = game.active
    sellable = simd.at_least(hand_of(game, seat), _rates(game, tables, seat))
    _list_exchanges(game, tables, 0, sellable, legal)
    if tables.shares_routes and _has_better_links(game, seat):
        for steps in range(1, num_players(tables)):
            sellable = _sellable_through(game, tables, tables.seats_from[seat, steps])
            _list_exchanges(game, tables, steps, sellable, legal)


@inline
def _has_better_links(game: Position, seat: int) -> bool:
    """Whether the seat is linked to a sort of harbour that it does not own. Mostly it is not."""
    linked = 0
    for host in range(MAX_SEATS):
        linked |= perks(game, seat, host)
    return linked & ~perks(game, seat, seat) & _HARBOURS != 0


@inline
def _sellable_through(game: Position, tables: Tables, host: int) -> int:
    """C24: the host's rate must beat one's own, and the toll comes on top of any gold sold."""
    after_toll = hand_of(game, game.active) - simd.load(_TOLL, KINDS)
    prices = _rates(game, tables, host)
    better = simd.at_least(_rates(game, tables, game.active), prices + 1)
    can_pay_toll = game.hands[game.active, Kind.GOLD] >= HARBOUR_TOLL
    return better & simd.at_least(after_toll, prices) if can_pay_toll else 0


@inline
def _list_exchanges(game: Position, tables: Tables, steps: int, kinds: int, legal: Choices) -> None:
    """C22: each of `kinds` buys any other kind that the bank has."""
    while kinds:
        give, kinds = bits.pop_lowest(kinds)
        on_sale = kinds_in(game.bank) & ~(1 << give)
        allow_moves(
            legal, tables, Verb.TRADE, (steps * tables.kinds + give) * tables.kinds, on_sale
        )


@kernel
def trade(game: Position, tables: Tables, index: int) -> None:
    """C22, C24: make the exchange with this `trade_index`, and pay any toll."""
    steps, give, get = trade_parts(index)
    seat, host = game.active, tables.seats_from[game.active, steps]
    if host != seat:
        hand_over(game, seat, host, Kind.GOLD, HARBOUR_TOLL)
    pay_bank(game, seat, give, rate(game, tables, seat, host, give))
    take_from_bank(game, seat, get, 1)
