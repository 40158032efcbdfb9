"""Catan for people."""

from catan_env.definition import MAPS
from cheops_env.map_file import map_names
from cheops_env.presenter import CheopsPresenter


class CatanPresenter(CheopsPresenter):
    """Cheops' presenter, which shows only what a game's rules have, with Catan's own maps."""

    def map_names(self) -> list[str]:
        return map_names(MAPS)
