"""What the frozen benchmarks play. `python -m tests.benchmark.fingerprints` stores a new one's.

It leaves the others alone: a stored fingerprint that changes breaks published results.
"""

import hashlib
import json
from pathlib import Path

import pharaoh_gym
from pharaoh_agents import benchmark
from pharaoh_agents.arena.ground_truth import ground_truth_of
from pharaoh_agents.arena.referee import Referees
from pharaoh_agents.benchmark.assessment import setting_of
from pharaoh_agents.benchmark.planning import matchup_contest, rung_contest

STORED = Path(__file__).with_name("fingerprints.json")
PROBES = {
    "catan-v1": "heuristic-v2",
    "cheops-v1": "heuristic-v1",
    "cheops-v2": "heuristic-v2",
    "faraon-v1": "heuristic-v1",
    "faraon-v2": "heuristic-v1",
}
NAMES = list(PROBES)
GAMES = {"catan": 2, "cheops": 2, "faraon": 20}


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def fingerprints(name):
    """A hash of the whole list; and one of some games against each opponent in each track."""
    frozen = benchmark.find(name)
    tables, probe = frozen.tables(), PROBES[name]
    contests = [matchup_contest(frozen, table, probe, probe, frozen.games) for table in tables]
    plan = [
        [setting_of(table), dict(setup.game.options), setup.seed, setup.openings, list(fixtures)]
        for table, setup, fixtures in (
            (table, each.setup, each.fixtures) for table, each in zip(tables, contests, strict=True)
        )
    ]
    found = {"list": digest([plan, frozen.quick_games, frozen.positions, frozen.quick_positions])}
    if frozen.positions:
        truth = ground_truth_of(pharaoh_gym.load(frozen.game))
        found["positions"] = truth.labelled_positions(name).checksum
    referees = Referees([contest.setup for contest in contests])
    for index, (table, contest) in enumerate(zip(tables, contests, strict=True)):
        if table.seats == 1:
            numbers = range(GAMES[frozen.game])
            games = [referees[index].play((contest.fixtures[n],))[0] for n in numbers]
            found[table.name] = digest([[game.digest, game.winners] for game in games])
    for rung, rating in frozen.ladder.ratings.items() if frozen.ladder else ():
        contest = rung_contest(frozen, frozen.tracks[0], rung, probe, probe, "rating", 1)
        (game,) = Referees([contest.setup])[0].play((contest.fixtures[0],))
        found[rung.name] = digest([rating, frozen.ladder.deals, game.digest])
    return found


if __name__ == "__main__":
    stored = json.loads(STORED.read_text())
    stored |= {name: fingerprints(name) for name in NAMES if name not in stored}
    STORED.write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n")
