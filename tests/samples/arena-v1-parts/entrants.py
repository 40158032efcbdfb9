"""The agents of the folders beside this file, which the second release of 0.1.0 wrote."""

import pharaoh_agents
import pharaoh_gym

GAME = pharaoh_gym.load("faraon", stones=3, max_plies=40)


class Mine:
    def __init__(self, game, depth=1):
        self.game, self.depth = game, depth

    def act(self, view):
        assert isinstance(view, pharaoh_gym.View)
        return view.legal_actions()[-1]


def closure(depth):
    return lambda observations, masks: masks.argmax(axis=1) + 0 * depth


def text(attempts):
    return pharaoh_agents.TextAgent(lambda messages: "?", attempts=attempts, fallback="random")


MAKERS = {
    "instance": lambda depth: Mine(GAME, depth),
    "maker": lambda depth: lambda game: Mine(game, depth),
    "closure": closure,
    "text": text,
    "named": lambda depth: f"heuristic:patience={depth}",
    "made": lambda depth: pharaoh_agents.load("heuristic", GAME, patience=depth),
}
