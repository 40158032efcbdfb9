"""The errors that a user's mistake raises, and helpers that word them."""

import contextlib
import difflib
import importlib.util
from collections.abc import Iterable, Iterator


class PharaohError(Exception):
    """A mistake in what the library was given. The message names the cause."""


class ArgumentError(PharaohError, ValueError):
    """A wrong name, option or argument."""


class IllegalMoveError(PharaohError, ValueError):
    """A move that is unknown, or not allowed now. The game is as it was."""


class FormatError(PharaohError, ValueError):
    """A file or a position that cannot be read, or that no game could have produced."""


class MissingExtraError(PharaohError, ImportError):
    """A feature whose optional dependencies are not installed."""


class AgentUnavailableError(PharaohError):
    """An agent cannot answer now, through no fault of its play. It never forfeits a game."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence, with a leading space, that names the nearest choice; or nothing."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(word[:100].lower(), by_lower_case, n=1)
    return f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""


def unknown(what: str, word: object, choices: Iterable[str]) -> str:
    """The message for a name that is not one of `choices`."""
    names = sorted(choices)
    listing = f"Choose from: {', '.join(names)}." if names else "There are none to choose from."
    return f"Unknown {what} {word!r:.100}.{suggestion(str(word), names)} {listing}"


@contextlib.contextmanager
def naming(source: object) -> Iterator[None]:
    """Put `source`, such as a path, before the message of a `FormatError` from the block."""
    try:
        yield
    except FormatError as failure:
        raise FormatError(f"{source}: {failure}") from None


def require_extra(extra: str, *modules: str) -> None:
    """Raise an error that names `extra`, unless all its `modules` are installed."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingExtraError(
                f"This needs {module}, which comes with the {extra!r} extra. "
                f'In a checkout of pharaoh-gym, run: pip install ".[{extra}]"'
            )
