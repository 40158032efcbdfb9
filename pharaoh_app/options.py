"""Command-line options that several subcommands share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pharaoh_gym import Game

GameName = Annotated[str, typer.Argument(metavar="GAME", help="cheops or faraon.")]
GameOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--option", "-o", metavar="NAME=VALUE", help="A game option, such as max_offers=0."
    ),
]


def split_settings(settings: list[str] | None) -> dict[str, str]:
    """The names and values in text such as `["max_offers=0"]`."""
    from pharaoh_gym import ArgumentError

    values = {}
    for setting in settings or []:
        name, equals, value = setting.partition("=")
        if not equals:
            raise ArgumentError(f"Write an option as name=value, not {setting!r}.")
        values[name.strip().lower().replace("-", "_")] = value.strip()
    return values


def load_game(name: str, settings: list[str] | None, **defaults: object) -> "Game":
    """The game with the options as typed. Those override `defaults`."""
    import pharaoh_gym
    from pharaoh_gym import checks, registry

    schema = registry.find_game(name).options_schema
    typed = defaults | split_settings(settings)
    options = checks.parse(schema, typed, f"{name} option", strict=False)
    return pharaoh_gym.load(name, **dict(options))
