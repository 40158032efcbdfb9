"""Stored games, so that any change in the rules, the actions or the observations shows as a diff.

A line has a move, and then of the state after it: the scores, the number of legal moves, and a
checksum of the mask and every seat's full observation. After a deliberate change, write them anew:

    python -m tests.core.playthroughs
"""

import zlib
from pathlib import Path

from tests.core.games import game_of, played_game

FOLDER = Path(__file__).with_name("playthroughs")
SEEDS = {"faraon": 2, "faraon-crowded": 2, "cheops": 1, "cheops-ships": 7, "cheops-site": 0}


def describe(game, moves):
    state = game.new_state()
    for move in moves:
        played = state.play(move)
        seen = [state.mask, *map(state.full_observation, range(game.num_players))]
        checksum = zlib.crc32(b"".join(each.tobytes() for each in seen))
        yield f"{played} | {state.scores} {len(state.legal_actions())} {checksum:08x}"


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for label, seed in SEEDS.items():
        lines = describe(game_of(label), played_game(game_of(label), seed)[-1].history)
        (FOLDER / f"{label}.txt").write_text("".join(f"{line}\n" for line in lines))
