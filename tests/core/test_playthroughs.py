import pytest

from tests.core.games import game_of
from tests.core.playthroughs import FOLDER, SEEDS, describe


@pytest.mark.parametrize("label", SEEDS)
def test_a_stored_game_plays_as_it_did(label):
    stored = (FOLDER / f"{label}.txt").read_text().splitlines()
    replayed = describe(game_of(label), [line.partition(" | ")[0] for line in stored])
    for number, (now, then) in enumerate(zip(replayed, stored, strict=True), 1):
        assert now == then, f"line {number}"
