"""The values of the heuristic's `Tastes`, for each style."""

from typing import Literal, TypeAlias

Style: TypeAlias = Literal["balanced", "pyramid", "ore", "no-trade"]
Weights: TypeAlias = dict[str, float | tuple[float, ...]]

BALANCED: Weights = {
    "early_need": (1.6, 1.2, 0.9, 1.0, 1.4, 0.3),
    "late_need": (0.6, 1.0, 0.7, 1.0, 1.6, 0.3),
    "enough_pips": 8.0,
    "surplus": 1.0,
    "harbour": 1.5,
    "growth": 0.3,
    "rolls_a_point": 12.0,
    "long_game": 90.0,
    "prospects": 0.7,
    "nearness": 0.7,
    "route_risk": 0.05,
    "contest_risk": 0.3,
    "city": 1.0,
    "freed_settlement": 0.5,
    "rim": 1.5,
    "rim_when_cursed": 2.0,
    "rim_when_linked": 0.3,
    "clock": 0.2,
    "link": 1.0,
    "first_block": 3.5,
    "blessing": 4.0,
    "curse": 2.5,
    "keep_blessing": 2.0,
    "keep_off_curse": 0.5,
    "blocks_can_wait": 0.7,
    "card": 0.4,
    "early_card": 0.3,
    "army": 0.7,
    "monopoly_haul": 5.0,
    "patience": 4.0,
    "thrift": 0.5,
    "missing_card": 0.7,
    "haste": 0.5,
    "focus": 1.0,
    "offers": 2,
    "glut": 0.2,
    "progress": 4.0,
    "margin": 0.3,
    "envy": 0.15,
    "spite": 0.3,
    "loot": 1.0,
    "whim": 0.05,
}

STYLES: dict[Style, Weights] = {
    "balanced": BALANCED,
    "pyramid": BALANCED | {"rim": 5.0, "rim_when_cursed": 5.0, "blocks_can_wait": 0.0},
    "ore": BALANCED | {"early_need": (1.6, 1.2, 0.9, 1.0, 3.5, 0.3)},
    "no-trade": BALANCED | {"offers": 0},
}
