"""Seeded misuse of the public API. Any error is fine; the process must only not die."""

import contextlib
import copy
import inspect
import pickle
import random
import sys
import threading
import warnings

import gymnasium
import numpy as np

import cheops_env
import faraon_env
import pharaoh_gym
from pharaoh_gym import OPEN, SeatedBatch

GAMES = [pharaoh_gym.load("faraon", max_plies=40), pharaoh_gym.load("cheops", max_turns=8)]
INTERNAL = {"definition", "engine", "notations", "arrays", "loop", "render", "save", "close"}
ODD = [
    *(None, True, -1, 0, 1, 2, 3, 4, 7, 127, 1126, 1490, 2**15, 2**31, 2**63, -(2**63), 10**30),
    *(0.5, float("nan"), "", "roll", "random", "weighted", b"x", [], {}, (1,), [0, 1], [None] * 3),
    *([0, 1, 2], [-1, 9, 2**40], [True, False, True], [[0, 0]], [[OPEN, 0, 0, 0]], slice(None)),
    *(np.zeros(size, kind) for size in (0, 3, 40, 1016) for kind in ("i8", "f4", "?")),
    *(np.full(3, 2**64 - 1, np.uint64), np.zeros((3, 3), int), np.arange(6)[::2], np.int8(-128)),
    lambda observations, masks: np.full(len(masks), 2**15),
    lambda observations, masks: masks.argmax(axis=1)[:1],
]


def subjects(game, seed):
    state = game.new_state(seed)
    for _ in range(seed % 30):
        state.play(state.legal_actions()[0])
    seated = SeatedBatch(game.new_batch(3), ["weighted"], [[OPEN] + [0] * (game.num_players - 1)])
    name = f"{game.name.title()}-v0"
    single = gymnasium.make(name, game=game).unwrapped
    vector = gymnasium.make_vec(name, 3, game=game, opponents="weighted")
    aec = {"faraon": faraon_env, "cheops": cheops_env}[game.name].env()
    for each in (seated, single, vector, aec):
        each.reset(seed=seed)
    batches = game.new_batch(3, seed), game.new_batch(3, seed, threads=2, copy=False)
    agent = pharaoh_gym.load_agent("weighted", game, seed)
    parts = game.observation_layout, state.view(state.to_move), state.record(), seated.batch
    return [game, state, *parts, *batches, seated, single, vector, aec, agent]


def misuse(subject, others, rng):
    """Call, assign, delete or tamper with one public attribute."""
    name = rng.choice([key for key in dir(subject) if key[0] != "_" and key not in INTERNAL])
    values = [rng.choice(ODD if rng.random() < 0.75 else others) for _ in range(6)]
    deed = rng.random()
    if deed < 0.1:
        return setattr(subject, name, values[0])
    if deed < 0.12:
        return delattr(subject, name)
    if deed < 0.17:
        subject[values[0]] = values[1]
    if deed < 0.2:
        return type(subject)(*values[: rng.randrange(1, 4)])
    if deed < 0.22:
        return rng.choice([copy.copy, lambda it: pickle.loads(pickle.dumps(it))])(subject)
    found = getattr(subject, name)
    if callable(found):
        most = min(len(inspect.signature(found).parameters), len(values))
        found = found(*values[: rng.randint(0, most)])
    if isinstance(found, np.ndarray | np.void):
        tamper(found, rng)
    return found


def tamper(array, rng):
    with contextlib.suppress(Exception):
        array.setflags(write=True)
    if array.dtype.names:
        array[rng.choice(array.dtype.names)] = 100
    elif rng.random() < 0.5:
        array.fill(100)
    else:
        array.shape = (array.size, 1)


def use(subject):
    """What a program would do next, which must not crash after any misuse."""
    if isinstance(subject, pharaoh_gym.Batch):
        subject.step(subject.random_actions())
        return subject.observations, subject.masks, subject.final_observations
    if isinstance(subject, pharaoh_gym.State):
        return subject.play(subject.legal_actions()[0]), subject.full_observation()
    if isinstance(subject, pharaoh_gym.View):
        return subject.observation, subject.resample(0).scores
    if isinstance(subject, SeatedBatch):
        return subject.step(subject.batch.random_actions())
    return subject.step(subject.action_masks().argmax(axis=-1))


def assign_everything(subject):
    """Give each public attribute the values most likely to mislead a kernel, and use the object."""
    for name in [key for key in dir(subject) if key[0] != "_"]:
        for value in (*GAMES, 2**40, None, np.zeros(1)):
            with contextlib.suppress(Exception):
                twin = copy.deepcopy(subject)
                setattr(twin, name, value)
                use(twin)


def on_two_threads(subject, agent, view):
    def work():
        for _ in range(150):
            with contextlib.suppress(Exception):
                agent.act(view)
                use(subject)

    threads = [threading.Thread(target=work) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.setswitchinterval(1e-5)
    accepted = refused = 0
    for seed in range(int(sys.argv[1])):
        rng, (first, second) = random.Random(seed), (subjects(game, seed) for game in GAMES)
        everything = first + second
        if seed < 2:
            for subject in (first, second)[seed]:
                assign_everything(subject)
                on_two_threads(subject, (first, second)[seed][-1], (first, second)[seed][3])
        for _ in range(300):
            subject = rng.choice(everything)
            try:
                result = misuse(subject, everything, rng)
                accepted += 1
            except Exception:
                result, refused = None, refused + 1
            for each in (subject, result):
                with contextlib.suppress(Exception):
                    use(each)
    print(accepted, refused)
