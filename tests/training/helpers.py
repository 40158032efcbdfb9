import numpy as np

from pharaoh_training import Recipe


def tiny(game="faraon", **changes):
    """A recipe that runs in about a second."""
    options = {"stones": 3, "max_plies": 60} if game == "faraon" else {"max_turns": 30}
    tables = [{"games": 8, "opponents": "random"}, {"games": 8, "opponents": "pool"}]
    settings = {
        "options": options,
        "tables": tables,
        "steps": 512,
        "n_steps": 8,
        "batch_size": 64,
        "net_arch": [16],
        "checkpoint_steps": 256,
        "evaluate_against": ["random"],
        "evaluation_games": 8,
    }
    return Recipe(game=game).changed(settings | changes)


def positions(game, count=96):
    """A batch of games at all stages, from the founding on, each with a choice to make."""
    batch = game.new_batch(count, seed=3)
    for step in range(count * 6):
        batch.step(batch.agent_actions("weighted"), where=np.arange(count) * 6 > step)
    while (forced := batch.num_legal == 1).any():
        batch.step(batch.random_actions(), where=forced)
    return batch
