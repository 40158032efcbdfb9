"""What each trait adds to a seat's strength: in a young game, and at its end.

They are a multinomial logistic regression of the winner, on positions from games between four
`heuristic` players under the default options: 12,000 of Cheops, and 8,000 of Catan. `fitting.py`
fits them anew. A trait that a game does not list counts for nothing there.
"""

import numpy as np

from cheops_env.ruleset import BASE_GAME, SCENARIO, Ruleset
from pharaoh_agents.cheops.search.value import Trait
from pharaoh_gym.native.structs import Array

CHEOPS = {
    Trait.WOOD: (0.231, -0.143),
    Trait.BRICK: (0.091, 0.184),
    Trait.WOOL: (0.248, 0.073),
    Trait.GRAIN: (0.167, 0.089),
    Trait.ORE: (0.494, 0.250),
    Trait.GOLD: (-0.148, 0.005),
    Trait.SALES: (0.249, 0.027),
    Trait.BLOCKED_PIPS: (-0.021, -0.012),
    Trait.POINTS: (0.568, 0.781),
    Trait.LAST_POINTS: (-0.243, 0.079),
    Trait.TURNS_TO_WAIT: (-0.007, -0.067),
    Trait.HAND: (-0.017, 0.092),
    Trait.HAND_OVER_LIMIT: (0.009, 0.036),
    Trait.GOLD_HELD: (0.111, 0.334),
    Trait.ORE_HELD: (0.009, -0.021),
    Trait.PROGRESS_CARDS: (0.629, 0.165),
    Trait.KNIGHTS_HELD: (0.248, 0.299),
    Trait.KNIGHTS_AHEAD: (0.179, 0.371),
    Trait.ARMY: (-1.036, -0.985),
    Trait.BLOCKS: (0.391, 0.012),
    Trait.BLOCKS_AHEAD: (-0.491, 1.634),
    Trait.BLESSED: (-2.567, -2.116),
    Trait.CURSED: (1.598, 1.043),
    Trait.ON_RIM: (0.236, 0.926),
    Trait.REACHES_PYRAMID: (0.380, 0.649),
    Trait.PIECES: (-0.057, 0.087),
    Trait.CITIES: (-1.182, -0.133),
    Trait.MERIT: (0.771, 0.139),
    Trait.BEST_SITE: (0.385, 0.802),
}

CATAN = {
    Trait.WOOD: (0.374, 0.062),
    Trait.BRICK: (0.428, 0.040),
    Trait.WOOL: (0.350, -0.024),
    Trait.GRAIN: (0.411, 0.047),
    Trait.ORE: (0.420, 0.127),
    Trait.SALES: (0.047, 0.057),
    Trait.BLOCKED_PIPS: (-0.025, -0.010),
    Trait.POINTS: (0.587, 1.120),
    Trait.LAST_POINTS: (0.582, -0.508),
    Trait.TURNS_TO_WAIT: (-0.008, -0.100),
    Trait.HAND: (0.087, 0.096),
    Trait.HAND_OVER_LIMIT: (-0.032, 0.042),
    Trait.ORE_HELD: (0.001, 0.001),
    Trait.PROGRESS_CARDS: (0.707, 0.817),
    Trait.KNIGHTS_HELD: (0.209, 0.322),
    Trait.KNIGHTS_AHEAD: (0.289, 0.997),
    Trait.ARMY: (-2.136, -1.476),
    Trait.PIECES: (-0.140, 0.137),
    Trait.CITIES: (-0.479, -0.165),
    Trait.MERIT: (0.177, 0.354),
    Trait.BEST_SITE: (0.966, 0.489),
    Trait.LONGEST_ROAD: (-2.208, -1.805),
    Trait.ROAD_AHEAD: (0.124, 0.617),
    Trait.PACE: (0.026, -0.010),
}

_ROAD_TRAITS = [Trait.LONGEST_ROAD, Trait.ROAD_AHEAD]


def trait_weights(rules: Ruleset) -> Array:
    """Look up a game's weights, and scale those of each honour to what it scores.

    Args:
        rules: Those of a game of Cheops or Catan.

    Returns:
        An array of shape (traits, 2).
    """
    fitted = CHEOPS | {each: CATAN[each] for each in _ROAD_TRAITS} if rules.has_scenario else CATAN
    weights, points = np.array([fitted.get(trait, (0, 0)) for trait in Trait]), rules.points
    weights[[Trait.ARMY, Trait.KNIGHTS_AHEAD]] *= points.army / SCENARIO.points.army
    weights[[Trait.BLESSED, Trait.BLOCKS_AHEAD]] *= points.blessing / SCENARIO.points.blessing
    weights[Trait.CURSED] *= points.curse / SCENARIO.points.curse
    weights[_ROAD_TRAITS] *= points.longest_road / BASE_GAME.points.longest_road
    return weights
