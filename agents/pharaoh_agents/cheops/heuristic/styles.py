"""The values of the heuristic's `StyleWeights`, for each style.

The balanced ones come from an evolution strategy, in self-play under the default options:
`tuning.py` runs one. What the other styles change was chosen, and not fitted.
"""

from typing import Literal, TypeAlias

Style: TypeAlias = Literal["balanced", "pyramid", "ore", "no-trade"]
Weights: TypeAlias = dict[str, float | tuple[float, ...]]

BALANCED: Weights = {
    "founding_need": (1.1, 0.89, 0.34, 1.3, 7.2, 0.27),
    "early_need": (0.99, 0.7, 0.64, 1.4, 3.1, 0.36),
    "late_need": (0.69, 0.84, 0.6, 1.1, 1.6, 0.34),
    "enough_pips": 7.2,
    "surplus": 1.7,
    "founding_harbour": 7.0,
    "harbour": 3.6,
    "growth": 0.56,
    "rolls_a_point": 21.0,
    "long_game": 84.0,
    "prospects": 0.54,
    "nearness": 0.6,
    "settlement": 0.81,
    "last_settlement": 0.48,
    "outlook": 0.014,
    "route_risk": 0.042,
    "contest_risk": 0.2,
    "city": 0.77,
    "city_income": 0.39,
    "freed_settlement": 0.65,
    "rim": 5.1,
    "rim_when_cursed": 3.4,
    "rim_when_linked": 0.27,
    "clock": 0.28,
    "link": 0.32,
    "first_block": 0.47,
    "late_first_block": 1.1,
    "blessing": 2.9,
    "curse": 1.6,
    "keep_blessing": 6.0,
    "keep_off_curse": 0.55,
    "blocks_can_wait": 1.2,
    "card": 0.26,
    "early_card": 0.57,
    "army": 1.2,
    "monopoly_haul": 6.2,
    "patience": 2.9,
    "thrift": 0.28,
    "missing_card": 0.92,
    "next_turn": 0.82,
    "haste": 0.47,
    "focus": 0.29,
    "offers": 2,
    "appeal": 2,
    "glut": 0.14,
    "progress": 5.7,
    "margin": 0.22,
    "envy": 0.1,
    "spite": 0.31,
    "blockade": (0.16, 0.13, 0.14, 0.17, 0.26, 0.082),
    "loot": 1.6,
    "whim": 0.1,
}

PYRAMID_FIRST: Weights = {
    "rim": 9.0,
    "rim_when_cursed": 7.0,
    "link": 0.5,
    "first_block": 5.0,
    "blessing": 6.0,
    "curse": 3.0,
    "blocks_can_wait": 0.0,
}

ORE_FIRST: Weights = {
    "founding_need": (1.1, 0.89, 0.6, 1.3, 14.0, 0.27),
    "early_need": (1.0, 0.7, 0.64, 1.4, 8.0, 0.36),
    "late_need": (0.69, 0.84, 0.6, 1.1, 3.0, 0.34),
    "city": 1.5,
    "city_income": 0.8,
    "rim": 2.0,
}

STYLES: dict[Style, Weights] = {
    "balanced": BALANCED,
    "pyramid": BALANCED | PYRAMID_FIRST,
    "ore": BALANCED | ORE_FIRST,
    "no-trade": BALANCED | {"offers": 0},
}
