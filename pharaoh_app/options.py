"""Command-line options that several subcommands share."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pharaoh_gym import Game

GameName = Annotated[str, typer.Argument(metavar="GAME", help="cheops, faraon or catan.")]
GameOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--option",
        "-o",
        metavar="NAME=VALUE",
        help="A game option, such as max_offers=0 or points.army=3.",
    ),
]


def split_settings(settings: list[str] | None) -> dict[str, str]:
    """Read options as they are typed, such as `["max_offers=0"]`.

    Args:
        settings: The options as typed, each as `name=value`.

    Returns:
        Each value as text, by its name in lower case.

    Raises:
        ArgumentError: One has no equals sign.
    """
    from pharaoh_gym import ArgumentError

    values = {}
    for setting in settings or []:
        name, equals, value = setting.partition("=")
        if not equals:
            raise ArgumentError(f"Write an option as name=value, not {setting!r}.")
        values[name.strip().lower().replace("-", "_")] = value.strip()
    return values


def load_game(name: str, settings: list[str] | None, **defaults: object) -> "Game":
    """Load a game with options from the command line.

    Args:
        name: The game's name.
        settings: The options as typed, each as `name=value`. An option that is a dict is given
            entry by entry, as in `points.blessing=1`, or whole as JSON.
        **defaults: Values for the options that were not typed.

    Returns:
        The game.

    Raises:
        ArgumentError: The game or an option is unknown, or a value does not fit.
    """
    import pharaoh_gym
    from pharaoh_gym import checks, registry

    schema = registry.find_game(name).options_schema
    typed = defaults
    for path, text in split_settings(settings).items():
        typed = _with_entry(typed, path.split(".", 8), _read_value(path, text))
    options = checks.parse(schema, typed, f"{name} option", strict=False)
    return pharaoh_gym.load(name, **dict(options))


def _read_value(name: str, text: str) -> object:
    from pharaoh_gym import ArgumentError

    try:
        return json.loads(text) if text.startswith("{") else text
    except (ValueError, RecursionError) as failure:
        raise ArgumentError(
            f"The option {name} is not JSON: {failure}. Quote it for the shell, or write each "
            f"entry as {name}.KEY=VALUE."
        ) from None


def _with_entry(options: object, path: list[str], value: object) -> dict[str, object]:
    """A copy of `options`, with `value` at the end of `path`."""
    known, (key, *rest) = options if isinstance(options, dict) else {}, path
    return known | {key: _with_entry(known.get(key), rest, value) if rest else value}
