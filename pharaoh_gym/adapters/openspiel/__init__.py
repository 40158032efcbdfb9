"""The games as OpenSpiel's Python games, and OpenSpiel's bots as agents."""

from pharaoh_gym.errors import require_extra

require_extra("openspiel", "pyspiel")

from pharaoh_gym.adapters.openspiel.bots import BotAgent  # noqa: E402
from pharaoh_gym.adapters.openspiel.games import SpielGame, register_games, to_spiel  # noqa: E402
from pharaoh_gym.adapters.openspiel.states import SpielState  # noqa: E402

__all__ = ["BotAgent", "SpielGame", "SpielState", "to_spiel"]

register_games()
