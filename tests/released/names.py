"""How a name and a command are described, in the release and now."""

import inspect

import typer.main

_PLAIN = (type(None), bool, int, float, str)


def parameters_of(function):
    """Each parameter as text, such as "seed=None". A leading "*" marks a keyword-only one."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        "*" * (each.kind is each.KEYWORD_ONLY) + each.name + _default_of(each)
        for each in parameters
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def _default_of(parameter):
    if parameter.default is parameter.empty:
        return ""
    return f"={parameter.default!r}" if type(parameter.default) in _PLAIN else "=..."


def commands():
    """The flags of each command."""
    from pharaoh_app.cli import build_app

    return {
        name: sorted(
            flag
            for parameter in command.params
            for flag in (*parameter.opts, *parameter.secondary_opts)
            if flag.startswith("-")
        )
        for name, command in typer.main.get_command(build_app()).commands.items()
    }
