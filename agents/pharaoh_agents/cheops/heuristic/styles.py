"""The heuristic's weights for one game: the tuned ones, changed by a style and by the options."""

from typing import Literal, TypeAlias, cast

import numpy as np

from cheops_env.components import KINDS, Card, Item
from cheops_env.definition import Cheops
from cheops_env.ruleset import BASE_GAME, SCENARIO, Ruleset
from pharaoh_agents.cheops.heuristic.tuned import CATAN, CHEOPS, Weights
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array

Style: TypeAlias = Literal["balanced", "pyramid", "ore", "no-trade"]

NEEDS = "founding_need", "early_need", "late_need"
ROAD_WEIGHTS = "longest_road", "unseat", "keep_road", "road_can_wait"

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

_CHEOPS: Weights = CHEOPS | {name: CATAN[name] for name in ROAD_WEIGHTS}
CHEOPS_STYLES: dict[Style, Weights] = {
    "balanced": _CHEOPS,
    "pyramid": _CHEOPS | PYRAMID_FIRST,
    "ore": _CHEOPS | ORE_FIRST,
    "no-trade": _CHEOPS | {"offers": 0},
}
CATAN_STYLES: dict[Style, Weights] = {
    "balanced": CATAN,
    "ore": CATAN | {name: tuple(np.multiply(CATAN[name], (1, 1, 1.3, 1.6, 2.5))) for name in NEEDS},
    "no-trade": CATAN | {"offers": 0},
}


def rules_of(game: Game) -> Ruleset:
    """The prices, points and counts of a game of Cheops or Catan."""
    return cast(Cheops, game.definition).rules


def style_weights(game: Game, style: Style) -> Weights:
    """Look up a style's weights under a game's printed rules.

    Args:
        game: Cheops or Catan.
        style: Its name.

    Returns:
        The weights, by their names in `StyleWeights`.

    Raises:
        ArgumentError: If the game has no such style.
    """
    styles = CHEOPS_STYLES if rules_of(game).has_scenario else CATAN_STYLES
    if style not in styles:
        raise ArgumentError(f"{game.name} has no style {style!r}. It has {', '.join(styles)}.")
    return styles[style]


def write_weights(memory: Array, game: Game, weights: Weights) -> None:
    """Write weights into a memory, scaled to what the game's options have changed.

    Args:
        memory: An array of one record that begins as `StyleWeights` does. It is changed.
        game: Cheops or Catan.
        weights: Those for its printed rules.
    """
    for name, weight in weights.items():
        memory[name] = (
            np.pad(weight, (0, KINDS - len(weight))) if isinstance(weight, tuple) else weight
        )
    for names, factor in _factors(rules_of(game)).items():
        for name in names:
            memory[name] *= factor


def _factors(rules: Ruleset) -> dict[tuple[str, ...], float | Array]:
    """How much more than under the printed rules each group of weights counts."""
    printed = SCENARIO if rules.has_scenario else BASE_GAME
    points, usual = rules.points, SCENARIO.points
    pyramid = (points.blessing - points.curse) / (usual.blessing - usual.curse)
    return {
        NEEDS: _demand(rules) / _demand(printed),
        ("rim", "rim_when_cursed", "rim_when_linked", "clock", "first_block", "late_first_block"): (
            pyramid * (rules.supply[Item.BLOCK] > 0)
        ),
        ("blessing", "keep_blessing"): points.blessing / usual.blessing,
        ("curse", "keep_off_curse"): points.curse / usual.curse,
        ("longest_road", "unseat", "keep_road"): points.longest_road
        / BASE_GAME.points.longest_road,
        ("army",): points.army
        / usual.army
        * _share(rules, Card.KNIGHT)
        / _share(printed, Card.KNIGHT),
        ("card",): (1 + _share(rules, Card.POINT)) / (1 + _share(printed, Card.POINT)),
    }


def _demand(rules: Ruleset) -> Array:
    """By kind: one more than the cards that it takes to buy each item that the game has."""
    is_on_sale = np.array([*rules.supply, sum(rules.deck)]) > 0
    return 1 + np.array(rules.costs)[is_on_sale].sum(axis=0)


def _share(rules: Ruleset, card: Card) -> float:
    return rules.deck[card] / max(sum(rules.deck), 1)
