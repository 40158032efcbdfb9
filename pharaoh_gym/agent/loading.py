"""Making an agent from its name."""

import re
from typing import TYPE_CHECKING, Any

from pharaoh_gym import registry
from pharaoh_gym.errors import ArgumentError

if TYPE_CHECKING:
    from pharaoh_gym.game import Game


def split_spec(spec: str) -> tuple[str, dict[str, str]]:
    """The name and the parameters in text such as "search:nodes=20000,depth=4"."""
    name, _, rest = spec.partition(":")
    parameters = {}
    for pair in filter(None, map(str.strip, rest.split(","))):
        key, equals, value = pair.partition("=")
        if not equals:
            raise ArgumentError(f"In {spec!r}, write each parameter as name=value, not {pair!r}.")
        parameters[key.strip().lower()] = value.strip()
    return name.strip(), parameters


def load_agent(spec: str, game: "Game", seed: int | None = None, **parameters: Any) -> Any:
    """A registered agent, by a name such as "heuristic", "search:nodes=20000" or "heuristic-v1"."""
    name, written = split_spec(spec)
    if name.lower().endswith(".safetensors"):
        raise ArgumentError(f"Weights are not an agent's name here. Write 'ppo:weights={name}'.")
    pinned = re.fullmatch(r"(.+)-v(\d{1,9})", name)
    is_newest = pinned and name.lower() not in registry.agent_names(game.name)
    agent_class = registry.find_agent(game.name, pinned[1] if pinned and is_newest else name)
    if pinned and int(pinned[2]) != agent_class.version:
        raise ArgumentError(f"There is no {name}: this release has version {agent_class.version}.")
    chosen = written | parameters
    if reserved := chosen.keys() & {"self", "game", "seed"}:
        raise ArgumentError(f"{reserved.pop()!r} is not a parameter of {name}.")
    return agent_class(game, seed, **chosen)
