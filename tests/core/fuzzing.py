"""Seeded damage to text and to plain data."""

import copy

_SCRAPS = [*"\"'[]{}:,.=#-\\ \n\t\0079", "é", "\u0663", "\u00b2", "1e999", "null", "9" * 30]
_ODD_VALUES = [None, True, -1, 0, 1, 2, 3, 7, 19, 127, 128, 2**15, 2**63, 0.5, "", "x", [], {}, [0]]


def mangle_text(text, rng):
    """`text` as bytes, after a cut, a slip of the finger, or words that changed places."""
    for _ in range(rng.randint(1, 2)):
        at, words = rng.randrange(len(text) + 1), text.split(" ")
        words[rng.randrange(len(words))] = rng.choice(words)
        edits = [
            text[:at],
            text[:at] + text[at + rng.randint(1, 30) :],
            text[:at] + rng.choice(_SCRAPS) + text[at + rng.randint(0, 1) :],
            " ".join(words),
        ]
        text = rng.choice(edits)
    data = bytearray(text.encode())
    if data and rng.random() < 0.1:
        data[rng.randrange(len(data))] = rng.randrange(256)
    return bytes(data)


def _places(value):
    """Every (container, key) inside `value`."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from _places(value[key])


def mangle_data(data, donor, rng):
    """`data` with a few values dropped, nudged, made odd, or taken from `donor`."""
    data = copy.deepcopy(data)
    for _ in range(rng.randint(1, 2)):
        container, key = rng.choice(list(_places(data)))
        alike = [other[key] for other, name in _places(donor) if name == key]
        choice = rng.random()
        if choice < 0.2:
            del container[key]
        elif choice < 0.5 and type(container[key]) is int:
            container[key] += rng.choice([-2, -1, 1, 2])
        else:
            values = alike if alike and choice < 0.8 else _ODD_VALUES
            container[key] = copy.deepcopy(rng.choice(values))
    return data
