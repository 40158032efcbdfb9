"""The layout tables of the games' doc pages. Print them with `python -m tests.core.doc_tables`."""

import pharaoh_gym


def _table(*rows):
    head, *body = (f"| {' | '.join(map(str, row))} |" for row in rows)
    return "\n".join([head, "|---" * len(rows[0]) + "|", *body])


def _shape(field):
    return " \u00d7 ".join(map(str, field.shape))


def _observed(fields):
    def bound(field):
        return ", ".join(map(str, field.high)) if isinstance(field.high, tuple) else field.high

    rows = [(f"`{each.name}`", each.start, _shape(each), bound(each), each.doc) for each in fields]
    return _table(("Field", "Start", "Shape", "At most", "Meaning"), *rows)


def layout_tables(game):
    actions = [(f"`{f.name}`", f.start, _shape(f), f.doc) for f in game.action_layout.values()]
    seen = list(game.observation_layout.values())
    hidden = list(game.full_observation_layout.values())[len(seen) :]
    tables = [_table(("Field", "Start", "Shape", "Moves"), *actions), _observed(seen)]
    return [*tables, _observed(hidden)] if hidden else tables


if __name__ == "__main__":
    for name in pharaoh_gym.game_names():
        print(f"docs/{name}.md", *layout_tables(pharaoh_gym.load(name)), "", sep="\n\n")
