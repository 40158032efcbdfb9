"""Chooses the openings of `faraon-v1` again: `python -m pharaoh_agents.benchmark.faraon_openings`.

Two careful players often reach the cut-off, which the benchmark counts as a loss. So that an equal
of an opponent scores 0.5, a table's openings are ones that its opponent ends against itself.
"""

import json

import pharaoh_gym
from pharaoh_agents.arena.referee import Referee
from pharaoh_agents.arena.schedule import Fixture
from pharaoh_agents.arena.setup import ContestSetup
from pharaoh_agents.benchmark.definition import Table
from pharaoh_agents.benchmark.faraon_v1 import BENCHMARK, OPENINGS, fitting_positions
from pharaoh_agents.faraon.labelled import labelled_positions

_MOST_PLIES_PLAYED = 200


def choose(table: Table, deals: int) -> list[int]:
    """For each deal, the index of the next labelled position that will do."""
    positions = labelled_positions(BENCHMARK.name).new_batch()
    candidates = iter(fitting_positions(table.track))
    game = pharaoh_gym.load("faraon", max_plies=_MOST_PLIES_PLAYED)
    specs = [table.opponents[0].spec]
    referee = Referee(ContestSetup(game, specs, specs, BENCHMARK.seed(table), shares_choices=True))

    def ends(index: int, deal: int) -> bool:
        referee.setup = referee.setup._replace(openings=[positions[index].to_dict()])
        return bool(referee.play((Fixture(0, deal, (0, 0)),))[0].winners)

    return [next(index for index in candidates if ends(index, deal)) for deal in range(deals)]


if __name__ == "__main__":
    chosen = {table.name: choose(table, BENCHMARK.games // 2) for table in BENCHMARK.tables()}
    OPENINGS.write_text(json.dumps(chosen).replace("], ", "],\n ") + "\n")
