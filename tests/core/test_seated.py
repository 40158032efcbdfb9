"""The one loop that seats agents at a batch, and the one way to make them."""

import contextlib
import functools
import pickle
import signal
import threading
import time

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_agents.faraon.heuristic import Heuristic
from pharaoh_gym import OPEN, AgentUnavailableError, ArgumentError, IllegalMoveError, SeatedBatch
from pharaoh_gym.adapters.vector import SeatVectorEnv

GAME = pharaoh_gym.load("faraon", players=3, max_plies=30)


def last_legal(_observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


class Last:
    def act(self, view):
        return view.legal_moves()[-1]


class LastInBatches:
    def act_batch(self, observations, masks):
        return last_legal(observations, masks)


class OverridesAct(Heuristic):
    def act(self, view):
        return view.legal_actions()[-1]


class OverridesActBatch(LastInBatches, Heuristic):
    pass


class OverridesABatchAgent(Last):
    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)


class OverridesItsAct(OverridesABatchAgent):
    def act(self, view):
        return view.legal_actions()[-1]


FORMS = [
    Last,
    Last(),
    functools.partial(Last),
    lambda game, seed: Last(),
    LastInBatches,
    last_legal,
    f"{__name__}:Last",
    f"{__name__}:last_legal",
    OverridesAct,
    OverridesActBatch,
    OverridesItsAct(),
]


@pytest.mark.parametrize("agent", FORMS)
def test_every_form_of_agent_plays_the_same_everywhere(agent):
    state = GAME.new_state(1)
    while not state.is_over:
        state.play(state.legal_actions()[-1])
    batch = GAME.new_batch(2, seed=1, autoreset=False)
    assert (batch.agent_actions(agent) == GAME.new_state().legal_actions()[-1]).all()
    batch.playout(agent)
    assert batch[1].key() == state.key()
    env = SeatVectorEnv(GAME, 2, opponents=agent, seat=1, autoreset_mode="Disabled")
    observations, info = env.reset(seed=1)
    for _ in range(10):
        observations, *_, info = env.step(last_legal(None, info["action_mask"]))
    assert (observations == state.observe(1)).all()


def test_each_new_game_draws_its_seating_by_the_weights():
    seatings = [[OPEN, OPEN, OPEN], [OPEN, 0, 1], [0, 0, 0]]
    batch = GAME.new_batch(2000)
    seated = SeatedBatch(batch, ["random", "weighted"], seatings, weights=[1, 3, 0], rotate=True)
    seated.reset(seed=1)
    first = seated.seatings
    rows, counts = np.unique(first, axis=0, return_counts=True)
    assert rows.tolist() == [[OPEN] * 3, [OPEN, 0, 1], [0, 1, OPEN], [1, OPEN, 0]]
    assert abs(counts - 500).max() < 80
    assert (first[np.arange(2000), batch.to_move] == OPEN).all()
    seated.reset(np.arange(2000) < 1000)
    assert (seated.seatings != first).any(axis=1)[:1000].mean() > 0.6
    assert (seated.seatings == first)[1000:].all()


@pytest.mark.parametrize("name", ["faraon", "cheops"])
def test_a_log_replays_to_the_same_end_and_rewards(name):
    game = pharaoh_gym.load(name, players=2, **({"target": 5} if name == "cheops" else {}))
    batch = game.new_batch(3, threads=2)
    seated = SeatedBatch(batch, ["weighted"], [[OPEN, 0]], opening_moves=4, logged=True)
    seated.reset(seed=1)
    while not seated.is_over.all():
        assert (batch.num_legal[~seated.is_over] > 1).all()
        seated.step(batch.random_actions())
    for index in range(3):
        state = seated.state(index)
        assert state.key() == batch[index].key()
        assert len(state.history) == len(seated.actions(index)) == seated.lengths[index]
        assert state.rewards == seated.rewards[index].tolist()
        assert state.truncated == seated.truncated[index] != seated.terminated[index]


def test_an_agent_that_is_made_for_us_serves_one_seat_of_one_game_and_sees_its_history():
    lengths = []

    class Remembers:
        def __init__(self):
            lengths.append(own := [])
            self.own = own

        def act(self, view):
            self.own.append(len(view.history))
            return view.legal_actions()[0]

    seated = SeatedBatch(GAME.new_batch(2), [Remembers], [[0, 0, 0]])
    seated.reset()
    seated.reset()
    expected = [list(range(seat, 30, 3)) for seat in range(3)] * 4
    assert sorted(filter(None, lengths)) == sorted(expected)


class Recurrent:
    """It counts its decisions in each seat of each game, by what it is told."""

    def __init__(self):
        self.counts, self.highest = {}, 0

    def act_batch(self, observations, masks, games, seats, *, starts):
        for *key, is_first in zip(games.tolist(), seats.tolist(), starts.tolist(), strict=True):
            count = self.counts[*key] = 1 if is_first else self.counts[*key] + 1
            self.highest = max(self.highest, count)
        return masks.argmax(axis=1)


def _in_an_environment(agent):
    env = SeatVectorEnv(GAME, 3, opponents=agent)
    _, info = env.reset(seed=1)
    for _ in range(35):
        info = env.step(info["action_mask"].argmax(axis=1))[-1]


def _in_a_batch(agent):
    batch = GAME.new_batch(3)
    for _ in range(70):
        batch.step(batch.agent_actions(agent))


def _in_playouts(agent):
    batch = GAME.new_batch(3)
    batch.playout(agent), batch.playout(agent)


def _by_act(agent):
    agent = pharaoh_gym.load_agent(agent, GAME)
    for state in (GAME.new_state(), GAME.new_state()):
        while not state.is_over:
            state.play(agent.act(state.view(state.to_move)))


@pytest.mark.parametrize("play", [_in_an_environment, _in_a_batch, _in_playouts, _by_act])
def test_an_agent_with_memory_is_told_games_seats_and_starts(play):
    play(agent := Recurrent())
    assert agent.highest == 10
    assert len(agent.counts) >= 3


def _three_given_games(agent, **settings):
    seated = SeatedBatch(GAME.new_batch(4), [agent, "random"], **settings)
    states = [GAME.new_state(seed) for seed in range(3)]
    seated.begin(states, [[0, 1, 1], [1, 0, 1], [1, 1, 1]], [1, 2, 3], [4, 5, 6])
    return seated


@pytest.mark.parametrize("fault", [lambda masks: 1 / 0, lambda masks: masks.argmin(axis=1)])
def test_a_fault_ends_only_its_own_game(fault):
    def agent(observations, masks, seats):
        return np.where(seats == 1, fault(masks) if 1 in seats else 0, masks.argmax(axis=1))

    seated = _three_given_games(agent, forfeits=True, timed=True)
    while waiting := seated.advance():
        assert list(waiting) == [0]
        seated.ask(0)
    assert seated.forfeited.tolist() == [False, True, False, False]
    assert [(game, seat) for game, (seat, _) in seated.faults.items()] == [(1, 1)]
    assert seated.decisions[[0, 2]].tolist() == [[10] * 3] * 2
    with pytest.raises((ZeroDivisionError, IllegalMoveError)):
        _three_given_games(agent).settle()


def test_an_unavailable_agent_forfeits_nothing_and_play_resumes():
    outages = [AgentUnavailableError("Down.")]

    def agent(observations, masks):
        if outages:
            raise outages.pop()
        return masks.argmax(axis=1)

    seated, unbroken = (_three_given_games(agent, forfeits=True, logged=True) for _ in range(2))
    with pytest.raises(AgentUnavailableError):
        seated.settle()
    seated.settle(), unbroken.settle()
    assert seated.digests.tolist() == unbroken.digests.tolist()
    assert seated.lengths.tolist() == [30, 30, 30, 0]


def test_a_pickle_goes_on_the_same():
    seated = SeatedBatch(GAME.new_batch(3), ["heuristic", Last], [[OPEN, 0, 1]], rotate=True)
    seated.reset(seed=1)
    twin = pickle.loads(pickle.dumps(seated))
    for each in (seated, twin):
        for _ in range(25):
            each.step(each.batch.random_actions(), restart=each.is_over)
    assert (twin.batch.observations == seated.batch.observations).all()


@pytest.mark.parametrize(
    "settings",
    [
        {"seatings": [[0, 1, 0]]},
        {"seatings": [[0, -2, 0]]},
        {"seatings": [0, 0, 0]},
        {"weights": [-1]},
        {"weights": [1, 1]},
        {"opening_moves": 10**9},
    ],
)
def test_a_wrong_setting_is_refused(settings):
    with pytest.raises(ArgumentError):
        SeatedBatch(GAME.new_batch(2), ["random"], **settings)


# Cheops' search ends once one move is clearly best. Playing to the end of the game delays that.
@pytest.mark.parametrize(("name", "longer"), [("faraon", {}), ("cheops", {"rounds": 100})])
def test_ctrl_c_stops_one_long_search_and_the_agent_can_search_again(name, longer):
    game = pharaoh_gym.load(name)
    view = game.new_state(1).view(0)
    pharaoh_gym.load_agent("search:nodes=100", game).act(view)
    agent = pharaoh_gym.load_agent("search:nodes=1000000000", game, **longer)
    for _ in range(2):
        agent.reset(seed=3)
        (timer := threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])).start()
        with pytest.raises(KeyboardInterrupt), contextlib.ExitStack() as stack:  # noqa: PT012
            stack.callback(timer.cancel)
            agent.act(view)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_playout_and_the_batch_plays_on(threads):
    game = pharaoh_gym.load("faraon")
    game.new_batch(1).playout("search:nodes=10")
    batch = game.new_batch(2000, seed=1, threads=threads, autoreset=False)

    def press_once_it_plays():
        while not batch.moves_played.any():
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=press_once_it_plays, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        batch.playout("search:nodes=3000")
    assert batch.is_over.mean() < 0.4  # No thread went through its share.
    batch.playout()
    assert batch.is_over.all()
