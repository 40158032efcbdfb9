"""Making an agent from a name, a user's class or a saved model."""

import inspect
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pharaoh_agents.importing import import_object, typed_parameters
from pharaoh_gym import ArgumentError, FormatError, Game, IllegalMoveError, View, registry
from pharaoh_gym.agent import load_agent, split_spec
from pharaoh_gym.errors import require_extra

_PATH = r"(?:(?!:\s*[\w.]+\s*[:=]).)+?"  # A colon before "Class:" or "name=" ends a path.
_PARAMETERS = r"(?::(?P<parameters>[^:=]*=.*))?"
_MODEL = re.compile(rf"(?P<path>{_PATH}\.(?P<suffix>(?i:zip|safetensors))){_PARAMETERS}")
_CLASS = re.compile(rf"(?P<module>[\w.]+|{_PATH}\.py):(?P<name>[^\W\d][\w.]*){_PARAMETERS}")


def load(spec: Any, game: Game, seed: int | None = None, **parameters: Any) -> Any:
    """An agent for `game`, with `act(view)`. `spec` is one of:

    - a registered name, such as "heuristic" or "search:nodes=20000";
    - "module:Class" or "path/to/file.py:Class", or the class itself. Its constructor gets `game`
      and `seed` if it has parameters of those names;
    - the path of a `.safetensors` file from `pharaoh-gym train`, or of any MaskablePPO's `.zip`.
      Loading a `.zip` runs code that is stored in it;
    - an agent that is already made.
    """
    if not isinstance(game, Game):
        raise ArgumentError(f"An agent needs a game from pharaoh_gym.load, not {game!r:.80}.")
    if isinstance(spec, str | os.PathLike):
        agent = _from_text(os.fspath(spec).strip(), game, seed, parameters)
    elif is_made(spec):
        if parameters:
            raise ArgumentError("An agent that is already made takes no parameters.")
        agent = spec
    elif callable(spec):
        agent = _construct(spec, game, seed, parameters)
    else:
        raise ArgumentError(
            f"An agent is a name, a class, a model's path or has `act`. {spec!r:.80} is none."
        )
    if not is_made(agent):
        raise ArgumentError(
            f"{spec} is not an agent: it needs act(view) or act_batch(observations, masks)."
        )
    return agent if hasattr(agent, "act") else _OneAtATime(agent)


def is_made(spec: object) -> bool:
    """Whether `spec` is an agent itself, and not a way to make one."""
    return not isinstance(spec, type) and (hasattr(spec, "act") or hasattr(spec, "act_batch"))


def unwrapped(agent: Any) -> Any:
    """The user's own object, in an agent that `load` returned."""
    return agent.agent if isinstance(agent, _OneAtATime) else agent


def _from_text(spec: str, game: Game, seed: int | None, parameters: dict[str, Any]) -> Any:
    if model := _MODEL.fullmatch(spec):
        path, chosen = Path(model["path"]).expanduser(), _written(model) | parameters
        if not path.is_file():
            raise FormatError(f"There is no saved model at {path}.")
        if model["suffix"].lower() == "safetensors":
            return load_agent("ppo", game, seed, **chosen | {"weights": str(path)})
        require_extra("train", "sb3_contrib")
        from pharaoh_agents.sb3_model import Sb3Model

        return Sb3Model(game, seed, **chosen | {"path": str(path)})
    found = _CLASS.fullmatch(spec)
    if found and not _is_parameter_without_value(found, game):
        maker = import_object(found["module"], found["name"])
        return load(maker, game, seed, **typed_parameters(_written(found)) | parameters)
    if spec.endswith(".py"):
        raise ArgumentError(f"Name the agent's class too, as in {spec}:MyAgent.")
    return load_agent(spec, game, seed, **parameters)


def _written(found: re.Match[str]) -> dict[str, str]:
    return split_spec(f":{found['parameters'] or ''}")[1]


def _is_parameter_without_value(found: re.Match[str], game: Game) -> bool:
    """Whether this is a slip such as "search:nodes", and not a class in a module."""
    return found["name"].islower() and found["module"] in registry.agent_names(game.name)


def _construct(
    maker: Callable[..., Any], game: Game, seed: int | None, parameters: dict[str, Any]
) -> Any:
    signature = inspect.signature(maker)
    offered = {"game": game, "seed": seed}
    arguments = {key: offered[key] for key in offered if key in signature.parameters} | parameters
    try:
        signature.bind(**arguments)
    except TypeError as failure:
        name = getattr(maker, "__name__", maker)
        raise ArgumentError(
            f"Cannot make {name}: {failure}. It is given `game` and `seed` if it names them, "
            "and the parameters that follow it, as in module:Class:depth=2."
        ) from None
    return maker(**arguments)


class _OneAtATime:
    """Gives `act` to an agent that has only `act_batch`."""

    def __init__(self, agent: Any) -> None:
        self.agent = agent

    def act(self, view: View) -> int:
        actions = np.asarray(self.agent.act_batch(view.observation[None], view.mask[None]))
        if actions.size != 1:
            raise IllegalMoveError(f"act_batch gave {actions.size} actions for one game.")
        return actions.item()

    def __getattr__(self, name: str) -> Any:
        if name == "agent" or name.startswith("__"):  # Pickle and copy ask before __init__.
            raise AttributeError(name)
        return getattr(self.agent, name)
