"""Seeded games and the first versions of the agents are as released, move for move."""

import json
from pathlib import Path

import pytest

from tests.released import seeded

GOLDEN = json.loads((Path(__file__).with_name("golden") / "games.json").read_text("utf-8"))


@pytest.mark.parametrize("case", GOLDEN | seeded.CASES)
def test_the_games_are_as_released(case):
    assert seeded.lines_of(case) == GOLDEN[case]
