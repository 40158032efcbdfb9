"""Command-line options that several subcommands share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pharaoh_gym import Game

GameName = Annotated[str, typer.Argument(metavar="GAME", help="cheops, faraon or catan.")]
GameOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--option", "-o", metavar="NAME=VALUE", help="A game option, such as max_offers=0."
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
        settings: The options as typed, each as `name=value`.
        **defaults: Values for the options that were not typed.

    Returns:
        The game.

    Raises:
        ArgumentError: The game or an option is unknown, or a value does not fit.
    """
    import pharaoh_gym
    from pharaoh_gym import checks, registry

    schema = registry.find_game(name).options_schema
    typed = defaults | split_settings(settings)
    options = checks.parse(schema, typed, f"{name} option", strict=False)
    return pharaoh_gym.load(name, **dict(options))
