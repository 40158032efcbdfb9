"""Maps as people type them, with their mistakes, and up to the limits."""

import random
import re
from importlib import resources
from pathlib import Path

import pytest

import pharaoh_gym
from pharaoh_gym import FormatError, PharaohError
from tests.cheops.setups import ISLAND, cheops, large_map, play, position, seat, seen
from tests.core.fuzzing import mangle_text

NILE = (resources.files("cheops_env") / "maps" / "nile.toml").read_text("utf-8")
HEAD, GRID, TAIL = NILE.split('"""')
HARBOURS = TAIL[TAIL.index("{") : TAIL.rindex("]")]


@pytest.fixture
def load(tmp_path):
    def load_typed(text, **options):
        path = tmp_path / "my map.toml"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return pharaoh_gym.load("cheops", map=path, **options)

    return load_typed


def with_grid(grid):
    return f'{HEAD}"""{grid}"""{TAIL}'


def reworded(**others):
    return re.sub(r"\b(" + "|".join(others) + r")\b", lambda word: others[word[0]], NILE)


def as_cells(separator):
    rows = (row.split() for row in GRID.splitlines())
    return "\n".join(separator.join(cell.strip(".") for cell in row) for row in rows)


SPELLINGS = {
    "upper case": with_grid(GRID.upper()).replace("robber", "ROBBER").replace('"any"', '"ANY"'),
    "lower case": NILE.lower(),
    "tabs": with_grid(re.sub(" +", "\t", GRID)),
    "indents and blank lines": with_grid(GRID.replace("\n", "\n \n\n     ")),
    "full rows": with_grid(GRID.strip().replace("\n", " . .\n")),
    "comments": with_grid(GRID.replace("\n", " # a row, with: 7\n")),
    "spaced colons": with_grid(GRID.replace(":", " : ")),
    "spaces for colons": with_grid(GRID.replace(":", " ")),
    "no colons": with_grid(GRID.replace(":", "")),
    "leading zeros": with_grid(GRID.replace(":4", ":04")),
    "commas": with_grid(as_cells(",")),
    "semicolons": with_grid(as_cells("; ")),
    "CRLF": NILE.replace("\n", "\r\n"),
    "CR": NILE.replace("\n", "\r"),
    "byte-order mark": NILE.encode("utf-8-sig"),
    "UTF-16": NILE.encode("utf-16"),
    "hard spaces": NILE.replace(" ", "\u00a0"),
    "curly quotes": re.sub(r'"(\w+)"', "\u201c\\1\u201d", NILE),
    "no labels": re.sub("(?m)^(format|version).*", "", NILE),
    "harbors": reworded(harbours="harbors", any="3:1", NE="north-east", W="West"),
    "2:1": NILE.replace('"grain"', '"2:1 Wheat"').replace('"wool"', '"wool 2:1"'),
    "products": reworded(wood="lumber", brick="clay", wool="sheep", grain="wheat"),
    "lands": reworded(wood="forest", brick="hills", wool="pasture", grain="fields"),
    "more lands": reworded(ore="mountains", sea="water", site="pyramid"),
    "harbours backwards": NILE.replace(HARBOURS, "\n".join(HARBOURS.splitlines()[::-1])),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_map_is_the_same_however_it_is_typed(load, spelling):
    assert load(SPELLINGS[spelling]) == cheops()


def test_a_stored_map_opens():
    sample = Path(__file__).parents[1] / "samples" / "map.toml"
    assert pharaoh_gym.load("cheops", map=str(sample)) == pharaoh_gym.load("cheops", map=ISLAND)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("wood:8", "wod:8", "Row 2, column D .*Unknown terrain 'wod'. Did you mean 'wood'"),
        ("wood:8", "wood", "Row 2, column D .*needs a number"),
        ("wood:8", "wood:", "Row 2, column D .*needs a number"),
        ("wood:8", "wood:7", "Row 2, column D .*never 7"),
        ("wood:8", "wood:13", "Row 2, column D .*from 2 to 12"),
        ("wood:8", "wood:-8", "Row 2, column D .*from 2 to 12"),
        ("wood:8", "wood:8.5", "Row 2, column D .*from 2 to 12"),
        ("wood:8", "desert:8", "Row 2, column D .*takes no number"),
        ("wood:8", "wood 8 9", "Row 2, column E .*Unknown terrain '9'"),
        ('"NE"', '"SE"', r"Row 2, column B .*faces land \(wool\)"),
        ('"NE"', '"W"', "Row 2, column B .*faces the edge of the board"),
        ('"NE"', '"NEE"', "Row 2, column B .*Did you mean 'NE'"),
        ('"B2"', '"C1"', "Row 1, column C .*belongs to a land hex"),
        ('"B2"', '"A1"', "Row 1, column A .*harbour 1 is off the board"),
        ('"grain"', '"grian"', "Row 2, column B .*Did you mean 'grain'"),
        ('"grain"', '"2:1"', "Row 2, column B .*Unknown harbour trade '2:1'"),
        ('"E9"', '"E5"', "Row 5, column E .*two harbours"),
        ('side = "NE"', 'sid = "NE"', "Unknown harbour 1 key 'sid'. Did you mean 'side'"),
        ('"G3"', '"F3"', "Row 3, column F .*must start on a desert"),
        ('"G3"', '"33"', "needs a hex such as"),
        ("robber =", "rober =", "Did you mean 'robber'"),
        ('robber = "G3"', "", "'robber' is missing"),
        ('robber = "G3"', "robber = G3", "not TOML.*line 5"),
        ("name =", "harbors = []\nname =", "Two of these keys mean the same"),
        ("version = 1", "version = 2", "has version 2.*Upgrade"),
        ("version = 1", f"version = {'9' * 5000}", "not TOML"),
        (TAIL, TAIL[:150], "cut short"),
        (GRID, "", "The grid has no hexes"),
        (NILE, "\n", "is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_gets_its_file_place_and_cause(load, right, wrong, message):
    assert right in NILE
    with pytest.raises(FormatError, match=f"my map.toml.*{message}"):
        load(NILE.replace(right, wrong, 1))


def test_a_file_that_cannot_be_read(load, tmp_path):
    with pytest.raises(FormatError, match=r"line 4: .*UTF-8"):
        load(NILE.replace('"nile"', '"Nílus"').encode("latin-1"))
    for path in (tmp_path, tmp_path / "missing.toml", "a\0b.toml", "x" * 5000):
        with pytest.raises(PharaohError, match=r"Cannot read|Expected a file's path"):
            pharaoh_gym.load("cheops", map=path)


def test_a_map_needs_room_to_found_in_any_order():
    small = {"robber": "A1", "grid": "desert wood:4 ore:5\nwool:6 grain:8 brick:9"}
    batch = pharaoh_gym.load("cheops", map=small, players=2, max_turns=1).new_batch(300, seed=1)
    batch.playout()
    assert batch.truncated.all()
    with pytest.raises(FormatError, match="no room to found: 3 players place 9"):
        pharaoh_gym.load("cheops", map=small, players=3)


def test_the_largest_map_plays_to_its_last_corner_and_side():
    game = pharaoh_gym.load("cheops", map=large_map(), ship_moves=True, max_offers=0, max_turns=99)
    assert (game.board.num_corners, game.board.num_sides) == (256, 364)
    low, high = game.board.side_corners[-1]
    state = position(seat(255, hand="wood, brick, 2 grain, 3 ore", holds="knight"), game=game)
    play(state, f"road {low} {high}, city 255, play knight, robber J10")
    last = seen(state, 0)
    assert [last["corners"][-1][0], last["sides"][-1][0], last["robber"][-1]] == [2, 1, 1]

    batch = game.new_batch(50, seed=1)
    for _ in range(300):
        batch.step(batch.random_actions())
        assert (batch.observations <= game.observation_layout.high).all()
    assert all(game.state_from_dict(state.to_dict()).key() == state.key() for state in batch)


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        (11, 10, "has 262 corners .* limit is 256 corners and 384 sides"),
        (20, 20, "has 400 hexes, and the limit is 256"),
        (1, 65, "limit is 64 by 64"),
        (65, 1, "limit is 64 by 64"),
        (400, 400, "limit is 1 MB"),
    ],
)
def test_a_map_past_the_limits_is_refused(load, rows, columns, message):
    grid = f"{'desert ' * columns}\n" * rows
    with pytest.raises(FormatError, match=message):
        load(f'robber = "A1"\ngrid = """{grid}"""')


def test_a_mangled_map_is_refused_or_plays(load):
    rng, played = random.Random(0), 0
    for _ in range(400):
        try:
            game = load(mangle_text(NILE, rng), max_turns=10)
        except PharaohError:
            continue
        assert pharaoh_gym.load("cheops", **game.options) == game
        game.new_batch(2, seed=1).playout()
        played += 1
    assert 20 < played < 380


def test_a_random_map_is_refused_or_plays():
    rng, played = random.Random(0), 0
    cells = ["wood:6", "ore:8", "wool:5", "brick:9", "gold:4", "nile", "sea", "site", ".", "desert"]
    for _ in range(60):
        rows = [rng.choices(cells, k=rng.randint(1, 6)) for _ in range(rng.randint(1, 5))]
        typed = {"robber": "A1", "grid": "desert " + "\n".join(map(" ".join, rows))}
        options = {"players": rng.randint(2, 4), "ship_moves": True, "max_turns": 30}
        try:
            game = pharaoh_gym.load("cheops", map=typed, **options)
        except FormatError as failure:
            assert "no room to found" in str(failure)  # noqa: PT017
            continue
        batch = game.new_batch(20, seed=1)
        for _ in range(100):
            assert batch.num_legal.all()
            batch.step(batch.random_actions())
        played += 1
    assert 10 < played < 60
