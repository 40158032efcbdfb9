"""The list of legal actions: how a game's rules fill it, and how the core reads it."""

import numpy as np

from pharaoh_gym.engine.position import fill
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.native import bits, chance, simd
from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import Array, Struct, field

MAX_ACTIONS = 2**15
MAX_CHOICES = 511
"""The most actions that may be legal at once. Allowing one more raises `ArgumentError`."""
RUN = 16
"""How many actions `allow_among` takes at once."""

_COUNTING = np.arange(RUN, dtype=np.int16)
_SEARCHED_AT_ONCE, _MARKED_AT_ONCE = 32, 8
_TOO_MANY = (
    f"This game cannot be played on: more than {MAX_CHOICES} actions are legal at once. "
    "Its rules must split such a decision into several."
)


class Choices(Struct):
    """The legal actions, in rising order."""

    count: int = field(np.int16)
    actions: Array = field(np.int16, MAX_CHOICES + RUN)  # Listing scribbles past the last.


@inline
def _lengthen(legal: Choices, added: int) -> None:
    count = legal.count + added
    if count > MAX_CHOICES:
        raise ArgumentError(_TOO_MANY)
    legal.count = count


@inline
def allow(legal: Choices, action: int) -> None:
    legal.actions[legal.count] = action
    _lengthen(legal, 1)


@inline
def allow_if(legal: Choices, action: int, condition: bool) -> None:
    """As `allow` under an `if`, without a branch for the processor to mispredict."""
    legal.actions[legal.count] = action
    _lengthen(legal, condition)


@inline
def allow_among(legal: Choices, actions: simd.Vector, chosen: int) -> None:
    """Allow those of `RUN` actions whose places are in the bit set `chosen`."""
    simd.store_chosen(legal.actions, actions, chosen, legal.count)
    _lengthen(legal, bits.count(chosen))


@inline
def allow_from(legal: Choices, first: int, offsets: int) -> None:
    """Allow `first` plus each member of the bit set `offsets`, which are all below `RUN`."""
    allow_among(legal, simd.load(_COUNTING, RUN) + first, offsets)


@inline
def is_allowed(legal: Choices, action: int) -> bool:
    for searched in range(0, legal.count, _SEARCHED_AT_ONCE):
        start = min(searched, MAX_CHOICES - _SEARCHED_AT_ONCE)
        matches = simd.equal(simd.load(legal.actions, _SEARCHED_AT_ONCE, start), action)
        if matches:
            # The match may be left over from a longer list, or share only the low 16 bits.
            index = start + bits.lowest(matches)
            return (index < legal.count) & (legal.actions[index] == action)
    return False


@inline
def random_choice(legal: Choices, stream: Array) -> int:
    return legal.actions[chance.below(stream, legal.count)]


@inline
def write_mask(legal: Choices, mask: Array) -> None:
    fill(mask, 0)
    count = legal.count
    # Whole rounds that mark some actions twice cost less than a loop whose end is mispredicted.
    if count > _MARKED_AT_ONCE:
        for marked in range(0, count, _MARKED_AT_ONCE):
            first = min(marked, count - _MARKED_AT_ONCE)
            for index in range(_MARKED_AT_ONCE):
                mask[legal.actions[first + index]] = 1
    elif count:
        for index in range(_MARKED_AT_ONCE):
            mask[legal.actions[min(index, count - 1)]] = 1
