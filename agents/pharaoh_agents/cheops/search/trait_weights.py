"""What each trait adds to a seat's strength: in a young game, and at its end.

They are a multinomial logistic regression of the winner, on 73,761 positions from 12,000 games
between four `heuristic` players under the default options. `fitting.py` fits them anew.
"""

from pharaoh_agents.cheops.search.value import Trait

TRAIT_WEIGHTS = {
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
