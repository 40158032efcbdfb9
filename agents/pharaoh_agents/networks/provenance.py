"""What weights tell of their training, through all its stages."""

from collections.abc import Mapping
from typing import Any

from pharaoh_gym import FormatError


def _opponents(recipe: Mapping[str, Any]) -> list[str]:
    named = [group.get("opponents", "random") for group in recipe.get("tables", ())]
    return sorted({name for each in named for name in ([each] if isinstance(each, str) else each)})


def stages_of(about: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The runs that made some weights, from the first to the last.

    Args:
        about: The weights' `about`.

    Returns:
        For each run: its `game`, `steps`, `seconds` of processor time, `opponents`, the `teacher`
        that it copied and the agent that was its `start`. The last two are None if it had none.
        If the first run has a `start`, nothing is known of how that was made.

    Raises:
        FormatError: The notes are not as a run writes them.
    """
    recipe = about.get("recipe")
    if not isinstance(recipe, dict):
        return []
    try:
        last = {
            "game": recipe.get("game"),
            "steps": about.get("steps"),
            "seconds": about.get("seconds"),
            "opponents": _opponents(recipe),
            "teacher": recipe.get("teacher") if recipe.get("imitation_steps") else None,
            "start": recipe.get("start") or None,
        }
        earlier = [{key: stage[key] for key in last} for stage in about.get("earlier_stages", ())]
    except (AttributeError, KeyError, TypeError) as failure:
        raise FormatError(
            f"The weights' notes on their training are damaged: {failure!r}"
        ) from None
    return [*earlier, last]
