"""What weights tell of their training, through all its stages."""

from collections.abc import Mapping
from typing import Any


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
    """
    recipe = about.get("recipe")
    if not isinstance(recipe, dict):
        return []
    last = {
        "game": recipe.get("game"),
        "steps": about.get("steps"),
        "seconds": about.get("seconds"),
        "opponents": _opponents(recipe),
        "teacher": recipe.get("teacher") if recipe.get("imitation_steps") else None,
        "start": recipe.get("start") or None,
    }
    return [*about.get("earlier_stages", ()), last]
