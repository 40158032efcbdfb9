"""The options of `load("catan")`."""

from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from cheops_env.options import HIGHEST_TARGET, LOWEST_TARGET, MOST_FOUNDING_ROUNDS, HexOptions
from cheops_env.ruleset import BASE_GAME


class Options(HexOptions):
    """The keywords of `load("catan", ...)`: those of `HexOptions`, with Catan's defaults."""

    standard = BASE_GAME

    map: Any = "island"  # B1
    shuffle: bool = True  # B3
    founding_rounds: int = Field(default=2, ge=1, le=MOST_FOUNDING_ROUNDS)  # B4
    target: int = Field(default=10, ge=LOWEST_TARGET, le=HIGHEST_TARGET)  # B7
    counter_offers: bool = True  # B8

    if not TYPE_CHECKING:  # B2: these are no options here.
        pharaoh_starts: ClassVar[str] = "settlement"
        ship_moves: ClassVar[bool] = False
        starting_gold: ClassVar[int] = 0
