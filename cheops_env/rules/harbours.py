"""Trade with the bank, at one's own rates or through an opponent's harbours (C22, C24)."""

from cheops_env.actions import Verb
from cheops_env.components import KINDS, Kind
from cheops_env.rules.hands import hand_over, pay_bank, take_from_bank
from cheops_env.rules.listing import allow_move
from cheops_env.rules.routes import perks
from cheops_env.state import RIM, Position
from cheops_env.tables import Tables
from pharaoh_gym.engine import Choices
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel

HARBOUR_TOLL = 1
_HARBOURS = (1 << RIM) - 1


@inline
def rate(game: Position, tables: Tables, seat: int, host: int, kind: int) -> int:
    """How many of `kind` buy one card at the harbours of `host`, who may be the seat itself."""
    return tables.rates[perks(game, seat, host), kind]


@inline
def trade_index(steps: int, give: int, get: int) -> int:
    """A trade's place in its field. The host is `steps` turns after the trader."""
    return (steps * KINDS + give) * KINDS + get


@inline
def trade_parts(index: int) -> tuple[int, int, int]:
    """The reverse of `trade_index`."""
    return index // KINDS**2, index // KINDS % KINDS, index % KINDS


@inline
def list_trades(game: Position, tables: Tables, legal: Choices) -> None:
    seat, sellable = game.active, 0
    for kind in range(KINDS):
        sellable |= (game.hands[seat, kind] >= rate(game, tables, seat, seat, kind)) << kind
    if sellable:
        _list_exchanges(game, tables, 0, sellable, legal)
    for steps in range(1, tables.players):
        host = tables.seats_from[seat, steps]
        if perks(game, seat, host) & ~perks(game, seat, seat) & _HARBOURS:
            _list_exchanges(game, tables, steps, _sellable_through(game, tables, host), legal)


@inline
def _sellable_through(game: Position, tables: Tables, host: int) -> int:
    """C24: the host's rate must beat one's own, and the toll comes on top of any gold sold."""
    seat, sellable = game.active, 0
    for kind in range(KINDS):
        price = rate(game, tables, seat, host, kind)
        needed = price + HARBOUR_TOLL * (kind == Kind.GOLD)
        is_better = price < rate(game, tables, seat, seat, kind)
        sellable |= (is_better & (game.hands[seat, kind] >= needed)) << kind
    return sellable if game.hands[seat, Kind.GOLD] >= HARBOUR_TOLL else 0


@kernel
def _list_exchanges(game: Position, tables: Tables, steps: int, kinds: int, legal: Choices) -> None:
    """C22: each of `kinds` buys any other kind that the bank has."""
    while kinds:
        give, kinds = bits.pop_lowest(kinds)
        for get in range(KINDS):
            is_on_sale = (get != give) & (game.bank[get] > 0)
            allow_move(legal, tables, Verb.TRADE, trade_index(steps, give, get), is_on_sale)


@kernel
def trade(game: Position, tables: Tables, index: int) -> None:
    steps, give, get = trade_parts(index)
    seat, host = game.active, tables.seats_from[game.active, steps]
    if host != seat:
        hand_over(game, seat, host, Kind.GOLD, HARBOUR_TOLL)
    pay_bank(game, seat, give, rate(game, tables, seat, host, give))
    take_from_bank(game, seat, get, 1)
