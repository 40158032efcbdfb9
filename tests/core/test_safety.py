"""No use of a public name makes a kernel read bad memory, and no seed tells the future."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import pharaoh_gym
from faraon_env.definition import Faraon
from faraon_env.options import Options
from faraon_env.state import Position
from pharaoh_gym import ArgumentError, FormatError, Game, IllegalMoveError, State, View, files
from pharaoh_gym.engine import Header
from pharaoh_gym.native.structs import field
from tests.core.games import game_of, played_game

FARAON, CHEOPS = game_of("faraon"), game_of("cheops")


def test_seeded_misuse_never_kills_a_process_without_bounds_checks():
    done = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-m", "tests.core.abuse", "60"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "0"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert min(map(int, done.stdout.split())) > 4000  # Many calls got through, and many did not.


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (lambda: FARAON.new_state().view(0), "seat", 100),
        (lambda: FARAON.new_state().view(0), "game", CHEOPS),
        (FARAON.new_state, "game", CHEOPS),
        (lambda: FARAON.new_batch(2), "game", CHEOPS),
        (lambda: pharaoh_gym.load_agent("weighted", FARAON), "game", CHEOPS),
        (lambda: FARAON.observation_layout, "size", 1),
    ],
)
def test_what_kernels_rely_on_cannot_be_assigned(make, name, value):
    with pytest.raises(AttributeError):
        setattr(make(), name, value)


def test_a_state_or_a_view_cannot_be_made_of_the_wrong_bytes():
    record = FARAON.new_state()._position
    for make in (lambda: State(CHEOPS, record), lambda: View(FARAON, record, 9)):
        with pytest.raises(ArgumentError):
            make()


class Huge(Position):
    more = field(np.int8, 3000)


@pytest.mark.parametrize(
    ("position", "message"), [(Huge, "3040 bytes, and the limit"), (Header, "larger position")]
)
def test_a_game_that_does_not_fit_is_refused(position, message):
    definition = Faraon(Options())
    definition.position = position
    with pytest.raises(ArgumentError, match=message):
        Game(definition)


def test_threads_that_share_an_agent_get_the_moves_that_one_would():
    agent = pharaoh_gym.load_agent("ppo-v1", FARAON)
    views = [state.view(state.to_move) for state in played_game(FARAON, 0)[:-1]] * 20
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(agent.act, views)) == [agent.act(view) for view in views]


def test_threads_that_share_a_batch_take_turns():
    shared, alone = (FARAON.new_batch(64, seed=1) for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: shared.playout(), range(12)))
    for _ in range(12):
        alone.playout()
    assert shared.states.tobytes() == alone.states.tobytes()


def rolls(state):
    while len(found := [move for move in state.history if move.startswith("roll")]) < 30:
        state.play(state.legal_actions()[0])
    return found


def test_no_world_made_with_the_games_own_seed_has_its_dice():
    state, batch = CHEOPS.new_state(42), CHEOPS.new_batch(1, 42)
    view, resampled = state.view(0), CHEOPS.new_batch(1, 42)
    resampled.resample(0, 42)
    worlds = [view.resample(42), state.resample(0, 42), view.worlds(1, 42)[0], resampled[0]]
    for real in (rolls(state.clone()), rolls(batch[0])):
        for world in worlds:
            assert sum(map(str.__eq__, real, rolls(world.clone()))) < 6
    choices = [CHEOPS.new_batch(50, 42).random_actions(), view.worlds(50, 42).random_actions()]
    assert (choices[0] == choices[1]).mean() < 0.2


class Index:
    def __init__(self, number):
        self.number = int(number)

    def __index__(self):
        return self.number


def test_whatever_is_an_integer_is_an_action():
    torch = pytest.importorskip("torch")
    action = FARAON.new_state().legal_actions()[1]
    expected = FARAON.new_state().move_text(action)
    for kind in (torch.tensor, np.array, np.uint16, Index):
        assert FARAON.new_state().play(kind(action)) == expected
        batch = FARAON.new_batch(2)
        batch.step([kind(action)] * 2)
        assert batch.moves_played.tolist() == [1, 1]

        class Agent:
            def act(self, view, kind=kind):
                return kind(view.legal_actions()[1])

        assert FARAON.new_batch(1).agent_actions(Agent()).tolist() == [action]
    for wrong in (torch.tensor(True), torch.tensor(1.0), np.True_):
        with pytest.raises(IllegalMoveError, match="An action is an integer"):
            FARAON.new_state().play(wrong)


@pytest.mark.parametrize(
    "make",
    [
        lambda: FARAON.new_batch(10**9),
        lambda: FARAON.new_batch(4, threads=10**9),
        lambda: FARAON.new_batch(10**5000),
        lambda: FARAON.new_state().view(0).worlds(10**9),
    ],
)
def test_an_absurd_size_is_refused_with_the_limit(make):
    with pytest.raises(ArgumentError, match=r"from 1 to \d+"):
        make()


@pytest.mark.parametrize("part", ["a", '"a"', " 'a#' ", "\u201ca\u201d"])
@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "x = {{{} = 1}}"])
def test_a_key_of_thousands_of_parts_is_refused(part, line):
    with pytest.raises(FormatError, match="too many dotted parts"):
        files.parse_toml(line.format(".".join([part] * 20_000)), "a.toml")


def test_dots_elsewhere_in_a_toml_file_are_no_key():
    dots = "a." * 99
    text = f'# {dots}\nx.y = "{dots}"\nz = """\n{dots}"""\nn = [{"0.5, " * 99}]'
    assert files.parse_toml(text, "a.toml") == {"x": {"y": dots}, "z": dots, "n": [0.5] * 99}
