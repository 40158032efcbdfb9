"""Laying blocks, for the players and for the pharaoh (C15, C28 to C30)."""

from cheops_env.actions import Verb
from cheops_env.components import Item, Kind
from cheops_env.rules.building import can_buy
from cheops_env.rules.hands import hand_over, pay_for
from cheops_env.rules.listing import allow_move
from cheops_env.rules.routes import reaches_rim
from cheops_env.rules.scoring import on_board
from cheops_env.state import Position
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import NOBODY, Choices
from pharaoh_gym.native.kernels import inline, kernel

BLOCK_TOLL = 1


@inline
def list_blocks(game: Position, tables: Tables, legal: Choices) -> None:
    """C29: from one's own building on the rim, or else through an opponent's, for gold."""
    seat = game.active
    if not can_buy(game, tables, seat, Item.BLOCK):
        return
    if reaches_rim(game, seat, seat):
        allow_move(legal, tables, Verb.BLOCK, 0, True)
    elif game.hands[seat, Kind.GOLD] >= BLOCK_TOLL + tables.costs[Item.BLOCK, Kind.GOLD]:
        for steps in range(1, num_players(tables)):
            host = tables.seats_from[seat, steps]
            allow_move(legal, tables, Verb.BLOCK, steps, reaches_rim(game, seat, host))


@kernel
def lay_block(game: Position, tables: Tables, host: int) -> None:
    """C29, C30: the blessing goes to the first builder, and then only to strictly more blocks."""
    seat = game.active
    pay_for(game, tables, seat, Item.BLOCK)
    if host != seat:
        hand_over(game, seat, host, Kind.GOLD, BLOCK_TOLL)
    game.supply[seat, Item.BLOCK] -= 1
    to_beat = 0 if game.blessed == NOBODY else on_board(game, tables, game.blessed, Item.BLOCK)
    if on_board(game, tables, seat, Item.BLOCK) > to_beat:
        game.blessed = seat


@inline
def pharaoh_builds(game: Position, tables: Tables) -> bool:
    """C15: he starts once a building stands on the rim, or by option once a player has built."""
    if tables.pharaoh_waits:
        return game.blessed != NOBODY
    for seat in range(num_players(tables)):
        if reaches_rim(game, seat, seat):
            return True
    return False
