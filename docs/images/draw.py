"""Draws the pictures in this folder. Run: python docs/images/draw.py"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pharaoh_agents
import pharaoh_gym
from pharaoh_gym.pictures import to_svg

PLAYERS = {"catan": "heuristic-v2", "cheops": "heuristic-v1", "faraon": "heuristic-v1"}
"""Pinned, so that the pictures stay the same."""


def position(name: str, seed: int, until: Callable[[dict[str, Any]], bool]) -> pharaoh_gym.State:
    """The first position that passes `until`, in a game between heuristic agents."""
    game = pharaoh_gym.load(name)
    state, agent = game.new_state(seed), pharaoh_agents.load(PLAYERS[name], game, seed)
    while not state.is_over and not until(state.to_dict()):
        state.play(agent.act(state.view(state.to_move)))
    return state


def pyramid_is_high(stored: dict[str, Any]) -> bool:
    return stored["black_blocks"] + sum(player["blocks"] for player in stored["players"]) >= 27


def counter_offer_is_open(stored: dict[str, Any]) -> bool:
    is_late = max(len(player["roads"]) for player in stored["players"]) >= 8
    return is_late and stored["phase"] == "deal" and bool(stored["offer"].get("counters"))


def both_have_claimed(stored: dict[str, Any]) -> bool:
    return all(stored["owned"]) and len(stored["neutral"]) >= 3


if __name__ == "__main__":
    pictures = {
        "catan": to_svg(position("catan", 1, counter_offer_is_open)),
        "cheops": to_svg(position("cheops", 5, pyramid_is_high)),
        "faraon": to_svg(position("faraon", 28, both_have_claimed)),
    }
    for name, document in pictures.items():
        Path(__file__).with_name(f"{name}.svg").write_text(document + "\n", "utf-8")
