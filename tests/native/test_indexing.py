import importlib
import sys

import numpy as np
import pytest

SOURCE = """
from pharaoh_gym.native.kernels import entry

FORWARD_INDICES = {forward}


@entry
def move(cells, row, column):
    cells[row, column] = cells[row][0]
"""


@pytest.fixture
def move_with(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def compiled(forward):
        (tmp_path / "indexed.py").write_text(SOURCE.format(forward=forward))
        importlib.invalidate_caches()
        monkeypatch.delitem(sys.modules, "indexed", raising=False)
        return importlib.import_module("indexed").move

    return compiled


@pytest.mark.parametrize("place", [(1, -1), (-1, 2)])
def test_only_a_package_that_asks_for_it_loses_negative_indices(move_with, place):
    cells = np.arange(6).reshape(2, 3)
    move_with(False)(cells, *place)
    assert cells.tolist() == [[0, 1, 2], [3, 4, 3]]

    forward = move_with(True)  # The same code, so the cache must tell the two apart.
    with pytest.raises(IndexError):
        forward(cells, *place)
    forward(cells, 0, 1)
    assert cells.tolist() == [[0, 0, 2], [3, 4, 3]]
