"""The compiled calls behind one `State`. Each takes an array of one `Engine`, and the position.

They keep the GIL, so no thread sees a move half made.
"""

from pharaoh_gym import engine
from pharaoh_gym.engine import Choices, header
from pharaoh_gym.native.kernels import Direct, brief_entry
from pharaoh_gym.native.structs import Array, Bytes, scratch

ILLEGAL = -2


@brief_entry
def start(engines: Array, raw: Bytes, seed: int) -> None:
    engine.start(engines[0], raw, seed)


@brief_entry
def reseed(raw: Bytes, seed: int) -> None:
    engine.reseed(header(raw), seed)


@brief_entry
def list_legal(engines: Array, raw: Bytes, out: Array) -> int:
    legal = scratch(Choices)
    engine.list_legal(engines[0], header(raw), legal)
    for index in range(legal.count):
        out[index] = legal.actions[index]
    return legal.count


@brief_entry
def play(engines: Array, raw: Bytes, action: int, outcome: int) -> tuple[int, int]:
    """Make a legal move. Returns its outcome, or else `ILLEGAL`, and how many moves were legal."""
    legal = scratch(Choices)
    engine.list_legal(engines[0], header(raw), legal)
    if not engine.is_allowed(legal, action):
        return ILLEGAL, legal.count
    return engine.play(engines[0], header(raw), action, outcome), legal.count


@brief_entry
def look(engines: Array, raw: Bytes, seat: int, observation: Bytes, mask: Array) -> None:
    """Write the seat's observation and its mask, which is empty unless it is to move."""
    game, legal = header(raw), scratch(Choices)
    engine.observe(engines[0], game, seat, observation)
    legal.count = 0
    if game.to_move == seat:
        engine.list_legal(engines[0], game, legal)
    engine.write_mask(legal, mask)


# Each move of a PettingZoo loop makes both calls. A mask of any one-byte type will do.
direct_play, direct_look = Direct(play), Direct(look)


@brief_entry
def observe_fully(engines: Array, raw: Bytes, seat: int, out: Bytes) -> None:
    engine.observe_fully(engines[0], header(raw), seat, out)


@brief_entry
def score(engines: Array, raw: Bytes, seat: int) -> int:
    return engine.score(engines[0], header(raw), seat)


@brief_entry
def reward(raw: Bytes, players: int, seat: int) -> float:
    return engine.reward(header(raw), players, seat)


@brief_entry
def conceal(engines: Array, raw: Bytes, seat: int) -> None:
    engine.conceal(engines[0], header(raw), seat)


@brief_entry
def resample(engines: Array, raw: Bytes, seat: int, seed: int) -> None:
    engine.resample(engines[0], header(raw), seat, seed)
