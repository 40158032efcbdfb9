"""How agents are made, seeded and told of a game's end, in batches and in the arena."""

import json
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import pharaoh_gym
from pharaoh_agents import arena
from pharaoh_gym import OPEN, AgentUnavailableError, SeatedBatch
from pharaoh_gym.agent import Fallback, NamedAgent
from pharaoh_gym.agent.isolation import protected_globals, seed_global_generators

GAME = pharaoh_gym.load("faraon", max_plies=8)


def match(entrants, **settings):
    defaults = {"games": 2, "seed": 1, "workers": 1, "progress": False, "blunders": False}
    return arena.match(GAME, entrants, **defaults | settings)


class Seeded:
    def __init__(self, seed):
        self.generator = random.Random(seed)

    def act(self, view):
        return self.generator.choice(view.legal_actions())


def test_the_same_seed_gives_the_same_copies_however_much_was_played_before():
    seated = SeatedBatch(GAME.new_batch(2), [Seeded], [[0, 0]], logged=True)
    digests = []
    for seed in (1, 1, None):
        seated.reset(seed=seed)
        digests.append(seated.digests.tolist())
    assert digests[0] == digests[1] != digests[2]


class FallsBackOnce:
    def act(self, view):
        action = view.legal_actions()[0]
        return Fallback(action) if len(view.history) in (2, 3) else action


def test_fallbacks_are_noted_until_the_next_game():
    seated = SeatedBatch(GAME.new_batch(1), [FallsBackOnce], [[OPEN, 0]])
    seated.reset(seed=1)
    while not seated.is_over.all():
        seated.step(seated.batch.random_actions())
    assert seated.fallbacks == {0: [(3, 1)]}
    seated.reset()
    assert seated.fallbacks == {}


def test_the_arena_counts_fallbacks_and_its_records_list_them(tmp_path):
    report = match([FallsBackOnce, "random"], folder=tmp_path, records=True, opening_moves=0)
    assert [player.fallbacks for player in report.players] == [2, 0]
    records = [json.loads(path.read_text()) for path in sorted(tmp_path.glob("records/*.json"))]
    assert [record["notes"]["fallbacks"] for record in records] == [[2], [3]]


def listener(heard, act=lambda view: view.legal_actions()[0]):
    class Listens(NamedAgent):
        def reset(self, seed=None):
            self.seats = set()

        def act(self, view):
            self.seats.add(view.seat)
            return act(view)

        def finish_game(self, *, run, **facts):
            heard.append((run, self.seats, facts))

    return Listens


def test_an_agent_that_listens_has_one_seat_of_one_game_and_hears_how_it_ended():
    heard = []
    for seed in (1, 1, 2):
        match([listener(heard), lambda observations, masks: masks.argmax(axis=1)], seed=seed)
    runs, seats, facts = zip(*heard, strict=True)
    assert runs[0] == runs[3] != runs[4]
    assert seats[:2] == ({0}, {1})
    assert facts[1] == {"number": 1, "seat": 1, "reward": 0.0, "ending": "cut-off"}

    match([listener(heard, act=lambda view: "jump"), "random"])
    assert heard[-1][2] == {"number": 1, "seat": 1, "reward": None, "ending": "forfeit"}


def test_runs_that_differ_in_a_parameter_have_different_names():
    heard = []
    for opponent in ("search:nodes=5", "search:nodes=6"):
        match([listener(heard), opponent])
    assert len({run for run, *_ in heard}) == 2


def test_an_agent_that_cannot_take_the_news_stops_the_run():
    class Unreachable(Seeded):
        def finish_game(self, **facts):
            raise AgentUnavailableError("The disk is full.")

    with pytest.raises(AgentUnavailableError, match="disk is full"):
        match([Unreachable, "random"])


@pytest.mark.parametrize("is_started", [True, False])
def test_torch_is_seeded_on_every_device_and_restored(is_started, monkeypatch):
    torch = pytest.importorskip("torch")
    gpu = {"state": "seed 5, used" if is_started else "seed 5"}
    fakes = {
        "is_initialized": lambda: is_started,
        "manual_seed_all": lambda seed: gpu.update(state=f"seed {seed}"),
        "get_rng_state_all": lambda: gpu["state"] if is_started else 1 / 0,
        "set_rng_state_all": lambda state: gpu.update(state=state),
    }
    for name, fake in fakes.items():
        monkeypatch.setattr(torch.cuda, name, fake)
    torch.default_generator.manual_seed(5)
    torch.rand(3)
    before = dict(gpu), torch.get_rng_state().tolist()
    with protected_globals():
        seed_global_generators(9)
        assert (gpu["state"], torch.initial_seed()) == ("seed 9", 9)
    assert (gpu, torch.get_rng_state().tolist()) == before


def test_threads_take_turns_with_the_global_generators():
    barrier, stdout = threading.Barrier(4), sys.stdout

    def draw(seed):
        barrier.wait()
        with protected_globals():
            seed_global_generators(seed)
            threading.Event().wait(0.01)
            return random.random()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, range(4))) == [random.Random(n).random() for n in range(4)]
    assert sys.stdout is stdout
