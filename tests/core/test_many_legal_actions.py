"""A game may have up to 511 legal actions at once. With more, it gets an error."""

import numpy as np
import pytest

from faraon_env.definition import Faraon
from faraon_env.options import Options
from pharaoh_gym import ArgumentError, Game
from pharaoh_gym.engine import MAX_CHOICES, RUN, Choices, Header, allow, allow_from, allow_if
from pharaoh_gym.native.kernels import kernel
from pharaoh_gym.native.structs import Struct, field

WAYS = ONE_BY_ONE, IF, IN_RUNS = range(3)
ACTIONS = 600


class Tables(Struct):
    way: int = field(np.int64)
    counts = field(np.int64, 2)  # How many actions are legal, for each seat.


@kernel
def list_legal(game: Header, tables: Tables, legal: Choices) -> None:
    count = tables.counts[game.to_move]
    for action in range(ACTIONS):
        if tables.way == IF:
            allow_if(legal, action, action < count)
        elif tables.way == ONE_BY_ONE and action < count:
            allow(legal, action)
        elif tables.way == IN_RUNS and action % RUN == 0:
            allow_from(legal, action, (1 << max(0, min(RUN, count - action))) - 1)


@kernel
def start(game: Header, tables: Tables) -> None:
    pass


@kernel
def play(game: Header, tables: Tables, action: int, outcome: int) -> int:
    game.to_move = 1
    return outcome


def game_with(way, counts):
    """Of Faraon it keeps only what these tests never call."""
    definition = Faraon(Options())
    assert definition.action_layout.size >= ACTIONS
    definition.kernels = Faraon.kernels._replace(start=start, list_legal=list_legal, play=play)
    definition.tables = Tables.zeros(definition.tables.nbytes // Tables.dtype.itemsize + 1)
    definition.tables["way"], definition.tables["counts"] = way, counts
    return Game(definition)


@pytest.mark.parametrize("way", WAYS)
def test_the_limit_is_exact(way):
    assert game_with(way, MAX_CHOICES).new_state().legal_actions() == list(range(MAX_CHOICES))
    too_many = game_with(way, MAX_CHOICES + 1)
    with pytest.raises(ArgumentError, match="more than 511 actions are legal"):
        too_many.new_state().legal_actions()
    with pytest.raises(ArgumentError, match="more than 511 actions are legal"):
        too_many.new_batch(2)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_that_reaches_too_many_leaves_its_other_games_alone(way, threads):
    batch = game_with(way, [3, ACTIONS]).new_batch(16, seed=1, threads=threads)
    with pytest.raises(ArgumentError, match="more than 511 actions are legal"):
        batch.step(batch.random_actions(), where=np.arange(16) == 9)
    assert np.delete(batch.num_legal, 9).tolist() == [3] * 15
    assert not np.delete(batch.moves_played, 9).any()
