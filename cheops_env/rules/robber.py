"""Discards, the robber and theft (C16, C17)."""

from cheops_env.actions import Verb
from cheops_env.components import RESOURCES, Kind
from cheops_env.rules.hands import hand_over_unseen, kinds_in, pay_bank, resource_count
from cheops_env.rules.listing import allow_move, allow_moves
from cheops_env.rules.production import recount_income
from cheops_env.state import Phase, Position
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import BY_CHANCE, RUN, Choices
from pharaoh_gym.native import bits, chance, simd
from pharaoh_gym.native.kernels import inline, kernel


@inline
def resume_turn(game: Position) -> None:
    """Go back to the turn from a card or a 7. A card may have come before the roll (C18)."""
    game.phase = Phase.MAIN if game.rolled else Phase.ROLL


@kernel
def demand_discards(game: Position, tables: Tables) -> None:
    """C16: a player with more than `discard_limit` resources discards half, rounded down."""
    for seat in range(num_players(tables)):
        held = resource_count(game, seat)
        game.discards[seat] = held // 2 if held > tables.discard_limit else 0
    next_discarder(game, tables)


@inline
def next_discarder(game: Position, tables: Tables) -> None:
    """C16: from the roller on, each player finishes before the next begins."""
    for steps in range(num_players(tables)):
        seat = tables.seats_from[game.active, steps]
        if game.discards[seat]:
            game.phase, game.to_move = Phase.DISCARD, seat
            return
    game.phase, game.to_move = Phase.ROBBER, game.active


@kernel
def list_discards(game: Position, tables: Tables, legal: Choices) -> None:
    """C16: any resource in hand, and never gold."""
    held = kinds_in(game.hands[game.to_move])
    allow_moves(legal, tables, Verb.DISCARD, 0, held & ~(1 << Kind.GOLD))


@kernel
def discard(game: Position, tables: Tables, resource: int) -> None:
    """C16: one card at a time, face up."""
    pay_bank(game, game.to_move, resource, 1)
    game.discards[game.to_move] -= 1
    next_discarder(game, tables)


@kernel
def list_robber_moves(game: Position, tables: Tables, legal: Choices) -> None:
    """C17: another land hex."""
    for first in range(0, tables.hexes, RUN):
        land = simd.at_least(simd.load(tables.hex_is_land, RUN, first), 1)
        current = 1 << game.robber - first if first <= game.robber < first + RUN else 0
        allow_moves(legal, tables, Verb.ROBBER, first, land & ~current)


@inline
def _can_be_robbed(game: Position, tables: Tables, seat: int) -> bool:
    """C17: an opponent with a building on the robber's hex, and a resource."""
    is_there = bits.overlap(game.buildings[seat], tables.corners_of_hex[game.robber])
    return is_there & (seat != game.active) & (resource_count(game, seat) > 0)


@kernel
def move_robber(game: Position, tables: Tables, place: int) -> None:
    """C17: block the hex `place`. A theft follows if anyone there can be robbed."""
    recount_income(game, tables, game.robber, 1)
    recount_income(game, tables, place, -1)
    game.robber = place
    resume_turn(game)
    for seat in range(num_players(tables)):
        if _can_be_robbed(game, tables, seat):
            game.phase = Phase.STEAL


@kernel
def list_victims(game: Position, tables: Tables, legal: Choices) -> None:
    """C17: the opponents who can be robbed on the robber's hex."""
    for steps in range(1, num_players(tables)):
        victim = tables.seats_from[game.active, steps]
        allow_move(legal, tables, Verb.STEAL, steps - 1, _can_be_robbed(game, tables, victim))


@kernel
def steal(game: Position, victim: int, named: int) -> int:
    """C17: a random resource, and never gold."""
    drawn = chance.pick(game.card_stream, game.hands[victim, :RESOURCES])
    resource = drawn if named == BY_CHANCE else named
    hand_over_unseen(game, victim, game.active, resource)
    resume_turn(game)
    return resource
