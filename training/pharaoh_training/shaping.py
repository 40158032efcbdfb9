"""Reward for points and growth, which say far more about a move than the one win at the end."""

from pharaoh_agents.networks.encoding import parts_of
from pharaoh_gym import ArgumentError, Game
from pharaoh_gym.shaping import Potential, ScoreLead


def potential_for(game: Game, growth_points: float) -> Potential:
    """The observer's lead in points, plus its growth at `growth_points` each."""
    if "scores" not in game.observation_layout:
        raise ArgumentError(f"{game.name} has no running scores to shape by. Set shaping = 0.")
    lead, measure = ScoreLead(game), parts_of(game.name).growth
    if not growth_points:
        return lead
    if not measure:
        raise ArgumentError(f"{game.name} has no measure of growth. Set growth_points = 0.")
    growth = measure(game)
    return lambda observations: lead(observations) + growth_points * growth(observations)
