"""From a recipe to a model that is ready to learn."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from pharaoh_agents.networks import NetworkAgent, TrainedWeights
from pharaoh_agents.networks.encoding import parts_of
from pharaoh_agents.networks.provenance import stages_of
from pharaoh_agents.networks.weights import LOOKAHEAD
from pharaoh_gym import ArgumentError, load
from pharaoh_gym.agent import load_agent
from pharaoh_gym.sb3 import SeatVecEnv
from pharaoh_training.algorithm import LeaguePPO
from pharaoh_training.buffer import Buffer
from pharaoh_training.league import League
from pharaoh_training.lookahead import LookaheadPPO
from pharaoh_training.optimizers import MuonAndAdam
from pharaoh_training.policies import BoardPolicy, MlpPolicy, has_bfloat16
from pharaoh_training.recipe import Recipe
from pharaoh_training.run_folder import Progress

_PPO_KEYS = {
    *("seed", "n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda"),
    *("clip_range", "ent_coef", "vf_coef"),
}


@dataclass(frozen=True)
class LearningRate:
    """It falls in a straight line: through the imitation, and then from `after_imitation`.

    A class and not a closure, which a saved model would hold as one Python's byte code.
    """

    steps: int
    imitation_steps: int
    first: float
    after_imitation: float
    last: float

    def __call__(self, remaining: float) -> float:
        done, imitation = (1 - max(remaining, 0)) * self.steps, self.imitation_steps
        if done < imitation or self.steps <= imitation:
            return self.first + (self.after_imitation - self.first) * done / imitation
        gone = (done - imitation) / (self.steps - imitation)
        return self.after_imitation + (self.last - self.after_imitation) * gone


def keep_freed_memory() -> None:
    """Free a block so large that glibc keeps smaller ones for reuse from then on.

    Otherwise every minibatch gets new pages from the system, which takes a tenth of a run's time.
    """
    np.empty(31 * 2**20, np.uint8)


def build_model(
    recipe: Recipe, policy: Any = None, policy_kwargs: dict[str, Any] | None = None
) -> LeaguePPO:
    """A model with new weights. `seat_league` makes it ready."""
    game = recipe.load_game()
    settings: dict[str, Any] = {}
    if policy is None:
        policy = BoardPolicy if recipe.policy == "board" else MlpPolicy
        settings = {"net_arch": recipe.net_arch, "bfloat16": recipe.bfloat16}
        if policy is BoardPolicy:
            settings |= {"game": game, "action_width": recipe.action_width}
            newest = len(parts_of(game.name).encoders) if recipe.teacher == LOOKAHEAD else None
            settings |= {"encoder": recipe.encoder or newest, "chances": recipe.chance_coef > 0}
    if recipe.chance_coef and policy is not BoardPolicy:
        raise ArgumentError("chance_coef would have no effect, as the policy is not BoardPolicy.")
    if recipe.optimizer == "muon":
        settings["optimizer_class"] = MuonAndAdam
    # Another policy may keep state as it runs, so only torch's own threads can share its work.
    torch.set_num_threads(max(recipe.threads, 1 if policy is BoardPolicy else recipe.workers))
    keep_freed_memory()
    rates = recipe.imitation_learning_rate, recipe.learning_rate, recipe.final_learning_rate
    return (LookaheadPPO if recipe.teacher == LOOKAHEAD else LeaguePPO)(
        policy,
        SeatVecEnv(game, sum(table.games for table in recipe.tables)),  # It gives SB3 the spaces.
        policy_kwargs=settings | (policy_kwargs or {}),
        learning_rate=LearningRate(recipe.steps, recipe.imitation_steps, *rates),
        rollout_buffer_class=Buffer,
        rollout_buffer_kwargs={"symmetries": game.symmetries if recipe.augment else ()},
        device=_device(recipe.device),
        **recipe.model_dump(include=_PPO_KEYS),
    )


def seat_league(
    model: LeaguePPO, recipe: Recipe, progress: Progress, agents: Mapping[str, Any]
) -> None:
    """Give a model, whose weights are in place, its game groups."""
    if isinstance(model.policy.optimizer, MuonAndAdam):
        model.policy.optimizer.find_hidden_layers(model.policy)
        model.policy.optimizer.uses_bfloat16 = recipe.bfloat16 and has_bfloat16(model.device)
    model.chance_coef = recipe.chance_coef
    model.workers = recipe.workers if type(model.policy) is BoardPolicy else 1
    model.league = League(recipe, model.policy, progress, agents)
    model.n_envs = model.league.games
    model.num_timesteps = progress.steps
    model.set_random_seed((recipe.seed + progress.steps) % 2**32)


def take_start(policy: Any, recipe: Recipe, agents: Mapping[str, Any]) -> Progress:
    """Give `policy` the weights of the recipe's `start`. The progress tells how those were made."""
    game = recipe.load_game()
    is_weights_file = recipe.start not in agents and recipe.start.endswith(".safetensors")
    owner = load(recipe.start_game) if recipe.start_game else game
    agent = None if is_weights_file else load_agent(agents.get(recipe.start, recipe.start), owner)
    refusal = f"start={recipe.start!r} has no weights that fit this run's {type(policy).__name__}"
    about: Mapping[str, Any] = {}
    if (is_weights_file or isinstance(agent, NetworkAgent)) and isinstance(policy, BoardPolicy):
        weights = (
            agent.weights if isinstance(agent, NetworkAgent) else TrainedWeights.load(recipe.start)
        )
        policy.adopt(weights.carried_to(game, recipe.encoder), chances=recipe.chance_coef > 0)
        about = weights.about
    elif isinstance(source := getattr(agent, "_policy", None), torch.nn.Module):
        try:
            policy.load_state_dict(source.state_dict())
        except RuntimeError as failure:
            raise ArgumentError(f"{refusal}: {failure}") from None
    else:
        raise ArgumentError(f"{refusal}. Give a network's name or file, such as ppo.")
    if isinstance(policy, BoardPolicy):
        policy.widen(
            recipe.net_arch if recipe.sets("net_arch") else policy.shape.widths,
            recipe.action_width if recipe.sets("action_width") else policy.shape.action_width,
        )
    return Progress(earlier_stages=stages_of(about))


def _device(name: str) -> Any:
    try:
        return name if name == "auto" else torch.zeros(0, device=name).device
    except (RuntimeError, AssertionError) as failure:
        raise ArgumentError(f"The device {name!r} cannot be used: {failure}") from None
