"""A plan's *basis*: the bytes of a position that it can depend on.

A turn has several decisions, and an offer one for each opponent, between which only the hands
change. Making a plan is most of the heuristic's time, so one is kept while its basis is the same.
"""

from cheops_env.rules.shuffling import copy_position
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.economy import is_founding
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory
from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import address_of, same_bytes, struct_at

_STARTS = {name: start for name, (_, start, *_) in (Position.dtype.fields or {}).items()}
_CARDS = _STARTS["deck"], _STARTS["hidden_resources"]
_POINTS_AND_BOARD = _STARTS["hidden_cards"], _STARTS["income"]
_POSITION_BYTES = Position.dtype.itemsize


@inline
def _planned_for(memory: HeuristicMemory, seat: int) -> Position:
    return struct_at(Position, memory.planned_for[seat].ctypes.data)


@inline
def note_basis(game: Position, tables: Tables, memory: HeuristicMemory) -> None:
    """Keep the position for which the seat to move has just made its plan."""
    copy_position(_planned_for(memory, game.to_move), game, tables)


@inline
def has_same_basis(game: Position, tables: Tables, memory: HeuristicMemory) -> bool:
    """Whether the last plan of the seat to move is the one that it would make now."""
    then = _planned_for(memory, game.to_move)
    return (
        _agree(game, then, _POINTS_AND_BOARD)
        and _agree(game, then, _CARDS)
        and _agree(game, then, (_POSITION_BYTES, _POSITION_BYTES + tables.dealt_size))
        and is_founding(game) == is_founding(then)
    )


@inline
def _agree(game: Position, other: Position, span: tuple[int, int]) -> bool:
    start, stop = span
    return same_bytes(address_of(game) + start, address_of(other) + start, stop - start)
