"""A round of the soak: up to a thousand games with one choice of options and players."""

import json
import random
import time
from collections import Counter

import numpy as np

import pharaoh_gym
from cheops_env.map_file import map_names
from pharaoh_gym import Record
from pharaoh_gym.agent import load_agent
from pharaoh_gym.native.kernels import kernel_address
from tests.cheops.changed_rules import game_with_changed_rules
from tests.cheops.recount import dealing_faults, road_lengths
from tests.cheops.setups import BUILDING_SITE, ISLAND, large_map
from tests.soak.kernels import CHECKS, FAULTS, play_checked

GAMES_A_ROUND = 1000
_MOST_MOVES = 2**22

# A value that is listed twice is drawn twice as often.
_OPTIONS = {
    "faraon": {
        "players": [2, 3, 4],
        "stones": [2, 3, 4, 5, 6, 7, 7, 7],
        "max_plies": [30, 1000, 1000, 1000],
    },
    "cheops": {
        "players": [2, 3, 4, 4],
        "map": ["nile", "nile", *map_names(), *[ISLAND, BUILDING_SITE, large_map()] * 2],
        "max_offers": [0, 0, 0, 1, 1, 2, 2, 2, 5, 20],
        "offer_size": [1, 3, 3, 9],
        "pharaoh_starts": ["settlement", "block"],
        "ship_moves": [False, True],
        "target": [4, 8, 12, 12, 12, 30],
        "max_turns": [50, 300, 1000],
        "shuffle": [False, True],
    },
    "catan": {
        "players": [2, 3, 4, 4],
        "max_offers": [0, 0, 0, 1, 1, 2, 2, 2, 5, 20],
        "offer_size": [1, 3, 3, 9],
        "target": [4, 10, 10, 10, 15],
        "max_turns": [50, 300, 1000],
        "shuffle": [False, True, True],
    },
}
_TABLES = [["random"], ["heuristic"], ["random", "heuristic"]]


class SoakError(Exception):
    """A game broke an invariant. The message says how to play it again."""


def play_round(name, number, games):
    """Play the round of this number, and return its counts. The first game also replays."""
    started, rng = time.thread_time(), random.Random(f"{name} {number}")
    options = {key: rng.choice(each) for key, each in _OPTIONS[name].items()}
    if name != "faraon" and number % 2 == 0:
        game = game_with_changed_rules(name, rng, **options)
    else:
        game = pharaoh_gym.load(name, **options)
    table = _TABLES[number % len(_TABLES)]
    agents = [rng.choice(table) for _ in range(game.num_players)]
    loaded = [load_agent(agent, game, 0) for agent in agents]
    seated = [agent.new_player() for agent in loaded]
    players = np.concatenate([player for player, _mind in seated])
    check, log = kernel_address(CHECKS[name]), np.empty(_MOST_MOVES, np.int16)

    counts = Counter(games=games, replayed=1)
    first = number * GAMES_A_ROUND
    for seed in range(first, first + games):
        state, stream = game.new_state(seed), np.array([rng.getrandbits(63)])
        try:
            fault, moves = play_checked(game.engine, state._position, players, stream, check, log)
            if fault:
                raise SoakError(f"after {moves} moves, {FAULTS[fault]}")
            if game.options.get("shuffle"):
                counts["boards"] += 1
                if faults := dealing_faults(game.board.map, state.board.map, name == "catan"):
                    raise SoakError(f"its board breaks C37: {faults}")
            if "road_lengths" in game.observation_layout:
                kept = state.fields["road_lengths"][: game.num_players].tolist()
                if seed % 10 == 0 and kept != road_lengths(state.to_dict()):
                    raise SoakError("its road lengths are miscounted")
            if seed == first:
                _replay(game.new_state(seed), log[:moves].tolist(), state)
        except Exception as failure:
            where = f"Round {number} of {game!r}, seed {seed}, players {agents}"
            raise SoakError(f"{where}: {failure!r}") from failure
        counts["moves"] += moves
        counts[f"ending {state.ending}"] += 1
    return {**counts, "seconds": time.thread_time() - started}


def _replay(state, actions, end):
    for action in actions:
        state.play(action)
    record = Record.from_dict(json.loads(json.dumps(state.record().to_dict())))
    if record.final_state().to_dict() != end.to_dict():
        raise SoakError("its record replays to another position")
