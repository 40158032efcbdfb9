"""The one way to make an agent: from a name, a class, a file, a function or an object."""

import contextlib
import inspect
import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pharaoh_gym import files, registry
from pharaoh_gym.agent.base import NamedAgent, check_is_game
from pharaoh_gym.agent.batched import OneAtATime, unwrapped
from pharaoh_gym.agent.importing import import_object, typed_parameters
from pharaoh_gym.errors import ArgumentError, FormatError

if TYPE_CHECKING:
    from pharaoh_gym.game import Game

_PATH = r"(?:(?!:\s*[\w.]+\s*[:=]).)+?"  # A colon before "Class:" or "name=" ends a path.
_PARAMETERS = r"(?::(?P<parameters>[^:=]*=.*))?"
_MODEL = re.compile(rf"(?P<path>{_PATH}\.(?P<suffix>(?i:zip|safetensors))){_PARAMETERS}")
_CLASS = re.compile(rf"(?P<module>[\w.]+|{_PATH}\.py):(?P<name>[^\W\d][\w.]*){_PARAMETERS}")


def load_agent(spec: Any, game: "Game", seed: int | None = None, **parameters: Any) -> Any:
    """Make an agent. Every place that takes one, from `playout` to the arena, takes these forms.

    Args:
        spec: One of these. Text may end in parameters, as in "search:nodes=20000".

            - A registered name, such as "heuristic", or "heuristic-v1" for one version.
            - A class, or a function that returns an agent. It is given `game` and `seed` if it has
              parameters of those names.
            - "module:name" or "path/to/file.py:name", for anything else in this list.
            - The path of a `.safetensors` file from `pharaoh-gym train`, or of any MaskablePPO's
              `.zip`. Nothing in the file is run, unless you add the parameter `trust=true`.
            - An object with `act(view)` or `act_batch(observations, masks)`.
            - A function of `(observations, masks)`, which stands for `act_batch`.
        game: The game that it will play.
        seed: Fixes the random choices of an agent that is made here. None draws a fresh one.
        **parameters: The agent's settings. They override those in the text.

    Returns:
        An agent with `act(view)`.

    Raises:
        ArgumentError: `spec` names no agent, a parameter is wrong, or it is for another game.
        FormatError: A model's file is missing or damaged, or does not fit the game.
        MissingExtraError: The agent needs an extra that is not installed.
    """
    check_is_game(game)
    if isinstance(spec, str | os.PathLike):
        agent = _from_text(os.fsdecode(spec).strip(), game, seed, parameters)
    elif is_made(spec) and not parameters:
        agent = spec
    elif _has_act(spec):
        raise ArgumentError("An agent that is already made takes no parameters.")
    elif callable(spec):
        agent = _construct(spec, game, seed, parameters)
    else:
        raise ArgumentError(
            f"An agent is a name, a class, a model's path, an object with `act` or `act_batch`, or "
            f"a function of (observations, masks). {spec!r:.80} is none."
        )
    if not is_made(agent):
        raise ArgumentError(
            f"{spec} is not an agent: it needs act(view) or act_batch(observations, masks)."
        )
    if isinstance(unwrapped(agent), NamedAgent):
        agent.check_game(game)
    return agent if hasattr(agent, "act") else OneAtATime(agent, seed)


def is_made(spec: object) -> bool:
    """Whether `spec` is an agent itself, and not a way to make one."""
    return _has_act(spec) or _takes_observations(spec)


def distinct(specs: list[Any]) -> tuple[list[Any], list[int]]:
    """The different agents among `specs`, and for each of `specs` its index among those."""
    keys = [spec if isinstance(spec, str) else id(spec) for spec in specs]
    found = dict(zip(keys, specs, strict=True))
    return list(found.values()), [list(found).index(key) for key in keys]


def _has_act(spec: object) -> bool:
    return not isinstance(spec, type) and (hasattr(spec, "act") or hasattr(spec, "act_batch"))


def _takes_observations(spec: Any) -> bool:
    """Whether `spec` is a function like `act_batch`, and not one that makes an agent."""
    if not callable(spec) or isinstance(getattr(spec, "func", spec), type):  # As a partial has.
        return False
    with contextlib.suppress(ValueError):  # A compiled function may have no signature.
        parameters = inspect.signature(spec).parameters
        if not {"game", "seed"}.isdisjoint(parameters):
            return False
        kinds = [each.kind for each in parameters.values() if each.default is each.empty]
        positional = [kind for kind in kinds if kind <= inspect.Parameter.VAR_POSITIONAL]
        return len(positional) >= 2 or inspect.Parameter.VAR_POSITIONAL in positional
    return True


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


def _from_text(spec: str, game: "Game", seed: int | None, parameters: dict[str, Any]) -> Any:
    if model := _MODEL.fullmatch(spec):
        path, chosen = files.as_path(model["path"]), _unreserved(_written(model) | parameters, spec)
        if not path.is_file():
            raise FormatError(f"There is no saved model at {path}.")
        if model["suffix"].lower() == "zip":
            return registry.find_model_class("zip")(game, seed, **chosen | {"path": str(path)})
        if "ppo" in registry.agent_names(game.name):
            return _named("ppo", game, seed, chosen | {"weights": str(path)})
        player = registry.find_model_class("safetensors")  # The game ships no weights.
        return player(game, seed, **chosen | {"weights": str(path)})
    found = _CLASS.fullmatch(spec)
    if found and not _is_parameter_without_value(found, game):
        target = import_object(found["module"], found["name"])
        chosen = typed_parameters(_written(found)) | parameters
        if isinstance(target, type):
            return _construct(target, game, seed, chosen)
        return load_agent(target, game, seed, **_unreserved(chosen, spec))
    if spec.endswith(".py"):
        raise ArgumentError(f"Name the agent's class too, as in {spec}:MyAgent.")
    name, written = split_spec(spec)
    return _named(name, game, seed, written | parameters)


def _named(name: str, game: "Game", seed: int | None, parameters: dict[str, Any]) -> Any:
    pinned = re.fullmatch(r"(.+)-v(\d{1,9})", name)
    is_newest = pinned and name.lower() not in registry.agent_names(game.name)
    agent_class = registry.find_agent(game.name, pinned[1] if pinned and is_newest else name)
    if pinned and int(pinned[2]) != agent_class.version:
        raise ArgumentError(f"There is no {name}: this release has version {agent_class.version}.")
    return agent_class(game, seed, **_unreserved(parameters, name))


def _unreserved(parameters: dict[str, Any], name: str) -> dict[str, Any]:
    if reserved := parameters.keys() & {"self", "spec", "game", "seed"}:
        raise ArgumentError(f"{reserved.pop()!r} is not a parameter of {name}.")
    return parameters


def _written(found: re.Match[str]) -> dict[str, str]:
    return split_spec(f":{found['parameters'] or ''}")[1]


def _is_parameter_without_value(found: re.Match[str], game: "Game") -> bool:
    """Whether this is a slip such as "search:nodes", and not a class in a module."""
    return found["name"].islower() and found["module"] in registry.agent_names(game.name)


def _construct(
    maker: Callable[..., Any], game: "Game", seed: int | None, parameters: dict[str, Any]
) -> Any:
    name = getattr(maker, "__name__", maker)
    try:
        signature = inspect.signature(maker)
        offered = {"game": game, "seed": seed}
        arguments = {key: v for key, v in offered.items() if key in signature.parameters}
        signature.bind(**arguments | parameters)
    except (TypeError, ValueError) as failure:
        raise ArgumentError(
            f"Cannot make {name}: {failure}. It is given `game` and `seed` if it names them, "
            "and the parameters that follow it, as in module:Class:depth=2."
        ) from None
    return maker(**arguments | parameters)
