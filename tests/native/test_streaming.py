"""Streamed rows arrive whole, and nothing around them is touched."""

import numpy as np
import pytest

from pharaoh_gym.native import streaming
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import CACHE_LINE, copy_bytes


@entry
def stream_rows(drafts, rows, target):
    streaming.begin(drafts[0], target)
    for row in range(len(rows)):
        copy_bytes(streaming.room(drafts[0]), rows[row].ctypes.data, rows.shape[1])
        streaming.stream(drafts[0], rows.shape[1])
    streaming.finish(drafts[0])


@pytest.mark.parametrize("size", [0, 1, 7, 63, 64, 65, 127, 128, 260])
@pytest.mark.parametrize("count", [0, 1, 2, 70])
def test_rows_of_any_size_start_anywhere_in_a_line(size, count):
    rows = np.random.default_rng(0).integers(1, 256, (count, size), np.uint8)
    room = len(streaming.new_draft(size))
    for start in range(CACHE_LINE, 2 * CACHE_LINE):
        out = np.zeros(rows.size + 3 * CACHE_LINE, np.uint8)
        drafts = streaming.Draft.zeros(room + 1)
        drafts[room:].view(np.uint8)[:] = 7
        stream_rows(drafts, rows, out.ctypes.data + start)
        assert np.array_equal(out, np.pad(rows.ravel(), (start, 3 * CACHE_LINE - start)))
        assert (drafts[room:].view(np.uint8) == 7).all()
