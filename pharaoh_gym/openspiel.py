"""OpenSpiel. Importing this registers every installed game, as in `pharaoh_cheops`."""

from pharaoh_gym.adapters.openspiel import BotAgent, SpielGame, SpielState, to_spiel

__all__ = ["BotAgent", "SpielGame", "SpielState", "to_spiel"]
