"""The vector helpers give what plain NumPy gives, and respect bounds checks."""

import numpy as np
import pytest

from pharaoh_gym import engine
from pharaoh_gym.engine import MAX_CHOICES, RUN, Choices
from pharaoh_gym.native import bits, simd
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import Array, Struct, array_at, field, same_bytes

SIZE = 6


@entry
def combine(left, right, start, out):
    first, second = simd.load(left, SIZE, start), simd.load(right, SIZE)
    simd.store(out[0], first + second)
    simd.store(out[1], first - 3)
    simd.store(out[2], first & second)
    simd.store(out, first | second, 3 * SIZE)
    return simd.at_least(first, second), simd.equal(first, -1), simd.get(first, 2)


@entry
def allow_from(legals, first, offsets):
    engine.allow_from(legals[0], first, offsets)


@entry
def is_allowed(legals, action):
    return engine.is_allowed(legals[0], action)


@entry
def spread(out, rows, sets, doubled):
    for word in range(len(doubled)):
        members = sets[0, word], sets[1, word], sets[2, word], sets[3, word]
        bits.spread(out, word, rows, members, doubled[word])


@pytest.mark.parametrize("dtype", [np.int8, np.int64])
def test_lanes_compute_as_numpy_does(dtype):
    random = np.random.default_rng(0)
    for start in range(20):
        left, second = (random.integers(-3, 4, size, dtype) for size in (25, SIZE))
        first, out = left[start : start + SIZE], np.empty((4, SIZE), dtype)
        at_least, equal, third = combine(left, second, start, out)
        assert (out == [first + second, first - 3, first & second, first | second]).all()
        assert bits.unpack(at_least) == np.flatnonzero(first >= second).tolist()
        assert bits.unpack(equal) == np.flatnonzero(first == -1).tolist()
        assert third == first[2]


@pytest.mark.parametrize("start", [-1, 1])
def test_lanes_outside_their_array_fail_the_bounds_check(start):
    row = np.zeros(SIZE, np.int8)
    with pytest.raises(IndexError):
        combine(row, row, start, np.empty((4, SIZE), np.int8))


def test_a_set_of_actions_is_listed_in_order_after_the_others():
    legals, expected = Choices.zeros(), []
    for run, offsets in enumerate([0b1010, 0, 2**RUN - 1, 1 << RUN - 1, 1]):
        allow_from(legals, 100 * run, offsets)
        expected += [100 * run + offset for offset in bits.unpack(offsets)]
    assert legals["actions"][0, : legals["count"][0]].tolist() == expected


@pytest.mark.parametrize("count", [0, 1, 31, 32, 33, 480, MAX_CHOICES])
def test_only_listed_actions_are_allowed(count):
    legals = Choices.zeros()
    legals["actions"], legals["count"] = 2 * np.arange(MAX_CHOICES + RUN), count
    tried = [*range(-2, 2 * MAX_CHOICES + 2), 2**16, -(2**16), 2**32 + 2]
    assert [action for action in tried if is_allowed(legals, action)] == [*range(0, 2 * count, 2)]


@pytest.mark.parametrize("rows", [1, 16, 17, 64, 65, 143, 192])
def test_spread_writes_a_row_for_each_number_and_few_more(rows):
    members = np.random.default_rng(rows).random((5, 192)) < 0.5
    words = np.array([bits.pack(np.flatnonzero(row), 3) for row in members])
    out = np.full((192, 4), 9, np.uint8)
    spread(out.ravel(), rows, words[:4], words[4])
    assert (out[:rows] == (members[:4] * (1 + members[4])).T[:rows]).all()
    assert (out[rows + bits.SPREAD_ROWS - 1 :] == 9).all()


class Grid(Struct):
    cells: Array = field(np.int8, 4, 5)


@entry
def by_row(grids, index, members, first, count, out):
    values = simd.column(grids[0].cells, index)
    simd.store(out[0], values * -3)
    simd.store(out[1], simd.flags(members, 4))
    simd.store(out[2], simd.rotate(values, first, count))


def test_columns_flags_and_rotations_are_as_in_numpy():
    grids, out = Grid.zeros(), np.empty((3, 4), np.int8)
    grids["cells"] = cells = np.arange(-9, 11).reshape(4, 5)
    for case in range(80):
        index, members, count = case % 5, case, 1 + case % 4
        first = case // 4 % count
        by_row(grids, index, members, first, count, out)
        rotated = [*np.roll(cells[:count, index], -first), *[0] * (4 - count)]
        flags = [members >> bit & 1 for bit in range(4)]
        assert out.tolist() == [list(cells[:, index] * -3), flags, rotated]
    with pytest.raises(IndexError):
        by_row(grids, 5, 0, 0, 4, out)


@entry
def by_address(numbers, size, index):
    start = numbers.ctypes.data
    return array_at(np.int16, start + 2, size)[index], same_bytes(start, start + 8, size)


def test_memory_is_read_and_compared_by_address():
    numbers = np.array([1, 2, 3, 4, 1, 2, 9, 4], np.int16)
    assert [by_address(numbers, size, 2) for size in (4, 6)] == [(4, True), (4, False)]
    with pytest.raises(IndexError):
        by_address(numbers, 4, 4)


def test_records_start_on_a_cache_line():
    assert {Grid.zeros(count).ctypes.data % 64 for count in range(1, 40)} == {0}
