"""Boards that each game deals for itself (C37)."""

import itertools
import json
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import pharaoh_gym
from cheops_env.hexes import DIRECTIONS, TERRAINS, TRADES, Cell
from cheops_env.map_file import load_map, map_names
from pharaoh_gym import FormatError, Record, pictures
from tests.cheops import recount
from tests.cheops.setups import ISLAND, KINDS, cheops, large_map, seen

SAMPLES = Path(__file__).parents[1] / "samples"
MANUAL = Path(__file__).parents[2] / "docs"
BOARD_FIELDS = ["terrain", "numbers", "harbours"]
SOURCES = {name: name for name in map_names()} | {"island": ISLAND, "large": large_map()}
on_sources = pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
properties = settings(max_examples=25, deadline=None, derandomize=True, database=None)


def shuffled(source="nile", **options):
    return pharaoh_gym.load("cheops", map=source, shuffle=True, **options)


def among_deserts(*rows):
    """A map with these rows, and enough land for two players to found."""
    return {"robber": "A1", "grid": "\n".join(["desert " * 8, "desert " * 8, *rows])}


@st.composite
def small_maps(draw):
    """Up to 15 hexes of any sort, crowded with 6s and 8s, and harbours wherever they fit."""
    numbered = st.builds("{}:{}".format, st.sampled_from(KINDS), st.sampled_from([3, 5, 6, 8, 11]))
    others = st.sampled_from([".", "desert", "sea", "nile", "site"])
    word = st.booleans().flatmap(lambda is_sure: numbered if is_sure else numbered | others)
    rows = draw(st.lists(st.lists(word, min_size=3, max_size=5), min_size=2, max_size=3))
    data = among_deserts(*map(" ".join, rows))
    terrains = {each.cell: each.terrain for each in load_map(data).hexes}
    harbours = [
        {"hex": cell.name, "side": side, "trade": draw(st.sampled_from(TRADES))}
        for cell, terrain in terrains.items()
        for direction, side in enumerate(DIRECTIONS)
        if terrain in KINDS and terrains.get(cell.neighbour(direction)) in ("sea", "nile")
    ]
    return data | {"harbours": harbours}


def placings(game_map):
    """By brute force, every set of hexes that C37 lets have the 6s and 8s."""
    cells = [each.cell for each in game_map.hexes if each.number]
    count = sum(each.number in (6, 8) for each in game_map.hexes)
    return [
        each for each in itertools.combinations(cells, count) if not recount.has_neighbours(each)
    ]


@on_sources
def test_c37_every_dealt_board_obeys_it(source):
    game = shuffled(source, players=3)
    boards = [state.board.map for state in game.new_batch(40, seed=1)]
    assert [recount.dealing_faults(game.board.map, board) for board in boards] == [[]] * 40
    assert len(set(boards)) == 40


@properties
@given(small_maps(), st.integers(0, 2**63))
def test_c37_a_map_is_dealt_rightly_or_is_refused_because_no_deal_exists(data, seed):
    source = load_map(data)
    if not placings(source):
        with pytest.raises(FormatError, match=r"cannot be shuffled.*6 or an 8.*C37"):
            shuffled(data, players=2)
        return
    for state in shuffled(data, players=2).new_batch(10, seed):
        assert recount.dealing_faults(source, state.board.map) == []


def test_the_recount_of_a_deal_can_fail():
    def faults(row):
        source = among_deserts("wood:6 ore:3 wool:8 desert")
        return recount.dealing_faults(load_map(source), load_map(among_deserts(row)))

    assert faults("ore:8 wool:3 wood:6 desert") == []
    assert faults("wood:6 ore:8 wool:3 desert") == ["a 6 or an 8 lies beside another"]
    assert faults("wood:6 ore:3 desert wool:8") == ["the outline changed"]
    assert faults("ore:6 ore:4 wool:8 desert") == ["the kinds changed", "the numbers changed"]


def test_c37_every_board_is_equally_likely():
    data = among_deserts("wood:6 ore:3 wool:8 wool:3", "wood:3 wood:3 sea")
    sides = {"C3": "SE", "D3": "SW", "B4": "E"}
    data["harbours"] = [
        {"hex": name, "side": side, "trade": trade}
        for (name, side), trade in zip(sides.items(), ["any", "ore", "gold"], strict=True)
    ]
    states = shuffled(data, players=2).new_batch(40_000, seed=0).states
    expected = {"terrain": 60, "numbers": 2 * len(placings(load_map(data))), "harbours": 6}
    for pair in itertools.combinations(BOARD_FIELDS, 2):  # In pairs, to show them independent.
        counts = Counter(map(bytes, np.hstack([states[name] for name in pair])))
        assert len(counts) == expected[pair[0]] * expected[pair[1]]
        assert chisquare(list(counts.values())).pvalue > 0.001


def test_c37_a_map_with_one_way_to_place_its_numbers_gets_that_way():
    row = "wood:6 ore:8 " * 7 + "wood:6 " + "wool:3 " * 14
    numbers = shuffled(among_deserts(row), players=2).new_batch(20, 0).states["numbers"][:, 16:]
    assert (np.isin(numbers, [6, 8]) == (np.arange(29) % 2 == 0)).all()


def test_c37_a_refusal_says_how_many_would_fit_and_the_fixed_board_still_loads():
    data = among_deserts("wood:6 ore:8 wool:6 grain:4")
    with pytest.raises(FormatError, match="3 of its hexes have a 6 or an 8, and at most 2"):
        shuffled(data, players=2)
    assert pharaoh_gym.load("cheops", map=data, players=2).new_state().legal_actions()


def play_both(game, seed, moves):
    """Play a shuffled game beside its board typed in, and compare all that either shows."""
    dealt, rng = game.new_state(seed), random.Random(seed)
    options = {**game.options, "map": dealt.map, "shuffle": False}
    typed = pharaoh_gym.load("cheops", **options).new_state(seed)
    for _ in range(moves):
        actions, fixed = dealt.legal_actions(), typed.observe(typed.to_move)
        assert actions == typed.legal_actions()
        assert dealt.observe(dealt.to_move).tobytes().startswith(fixed.tobytes())
        assert dealt.fields.tobytes().startswith(typed.fields.tobytes())
        if not actions:
            break
        action = rng.choice(actions)
        assert dealt.play(action) == typed.play(action)
    return dealt, typed


def played_out(state, agent):
    batch = state.game.new_batch(1, seed=0, autoreset=False)
    batch[0] = state
    batch.playout(agent)
    return batch.states.tobytes()


@properties
@given(small_maps(), st.integers(0, 2**63), st.booleans())
def test_c37_the_rules_hold_as_on_the_same_board_typed_in(data, seed, ship_moves):
    assume(placings(load_map(data)))
    game = shuffled(data, players=2, ship_moves=ship_moves, max_offers=0, max_turns=300)
    dealt, typed = play_both(game, seed, 200)
    assert played_out(dealt, "weighted").startswith(played_out(typed, "weighted"))


@on_sources
def test_the_agents_play_as_on_the_same_board_typed_in(source):
    dealt, typed = play_both(shuffled(source, players=3), 5, 4)
    for agent in ("random", "weighted", "heuristic", "search:nodes=30,rounds=1"):
        assert played_out(dealt, agent).startswith(played_out(typed, agent)), agent


def test_one_heuristic_serves_many_boards_in_turn():
    together, apart = (cheops(shuffle=True).new_batch(6, 3, autoreset=False) for _ in range(2))
    agent = pharaoh_gym.agent.load_agent("heuristic", together.game)
    for _ in range(300):
        together.step(together.agent_actions(agent))
    together.playout(agent)
    for index in range(6):
        apart.playout("heuristic", np.arange(6) == index)
    assert together.states.tobytes() == apart.states.tobytes()


def test_the_seed_fixes_the_board_and_a_restart_deals_another():
    game = cheops(shuffle=True, max_turns=1)
    assert game.new_state(7).map == game.new_state(7).map != game.new_state(8).map
    small, large = game.new_batch(3, seed=1), game.new_batch(9, seed=1, threads=2)
    boards = []
    for _ in range(4):
        assert small.states.tobytes() == large.states[:3].tobytes()
        boards += [state.board.map for state in large]
        small.playout()
        large.playout()
    assert len(set(boards)) == 36


def test_the_observation_ends_with_the_board():
    game, state = cheops(shuffle=True), cheops(shuffle=True).new_state(2)
    assert list(game.observation_layout) == [*cheops().observation_layout, *BOARD_FIELDS]
    assert list(game.action_layout.values()) == list(cheops().action_layout.values())
    typed = load_map(state.map)
    for seat in range(4):
        fields = seen(state, seat)
        assert [TERRAINS[each] for each in fields["terrain"]] == [h.terrain for h in typed.hexes]
        assert fields["numbers"] == [each.number for each in typed.hexes]
        assert [TRADES[each] for each in fields["harbours"]] == [h.trade for h in typed.harbours]
    full = game.full_observation_layout.split(state.full_observation(0))
    assert (full["numbers"].tolist(), full["deck"].sum()) == (fields["numbers"], 25)


def test_the_manual_lists_the_boards_fields():
    page, layout = (
        (MANUAL / "cheops.md").read_text("utf-8"),
        cheops(shuffle=True).observation_layout,
    )
    assert f"{layout.size:,} bytes" in page
    for each in map(layout.get, BOARD_FIELDS):
        assert f"| `{each.name}` | {each.start} | {each.size} | {each.high} | {each.doc} |" in page


def test_every_copy_of_a_game_keeps_its_board():
    state, _ = play_both(cheops(shuffle=True), 3, 200)
    copies = [
        state.clone(seed=9),
        state.view(1),
        state.resample(1, seed=9),
        *state.view(1).worlds(2, seed=9),
        pickle.loads(pickle.dumps(state)),
        pickle.loads(pickle.dumps(state.view(2))),
        state.game.state_from_dict(json.loads(json.dumps(state.to_dict())), seed=9),
        Record.from_dict(json.loads(json.dumps(state.record().to_dict()))).final_state(seed=9),
    ]
    assert [each.map for each in copies] == [state.map] * len(copies)
    assert copies[-1].key() == copies[-2].key() == state.key()


def test_text_and_pictures_show_the_dealt_board():
    dealt, typed = play_both(cheops(shuffle=True), 4, 30)
    for draw in (str, pictures.to_svg):
        assert draw(dealt) == draw(typed)
        assert draw(dealt.view(1)) == draw(typed.view(1))


@pytest.mark.parametrize(
    "name", ["plain", 'a "b" \\ \n\x7f\x1b \u010d \U0001f42b', "\u201cq\u201d"]
)
def test_a_board_saves_as_a_map_file(name, tmp_path):
    board = shuffled(ISLAND | {"name": name}, players=2).new_state(1).map
    board.save(tmp_path / "board.toml")
    assert (
        pharaoh_gym.load("cheops", map=tmp_path / "board.toml", players=2).new_state().map == board
    )


def test_a_fixed_game_gives_its_map_too_and_a_spoilt_one_is_not_saved(tmp_path):
    board = cheops().new_state().map
    assert pharaoh_gym.load("cheops", map=board) == cheops()
    board["robber"] = "C4"
    with pytest.raises(FormatError, match="must start on a desert"):
        board.save(tmp_path / "board.toml")
    assert not list(tmp_path.iterdir())
    assert cheops().new_state().map["robber"] == "G3"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("wood:6 ore:8 wool:3", "neighbours A3 and B3 both have a 6 or an 8"),
        ("wood:6 ore:4 wool:8", "counts of each number"),
        ("wood:6 wood:3 wool:8", "counts of each kind"),
        ("wood:6 ore:3 wool:8 sea", "outline"),
        ("wood:6 ore:7 wool:8", "position's map: Row 3"),
    ],
)
def test_a_position_on_a_board_that_no_deal_gives_is_refused(row, cause):
    game = shuffled(among_deserts("wood:6 ore:3 wool:8"), players=2)
    with pytest.raises(FormatError, match=cause):
        game.state_from_dict({"map": among_deserts(row)})


def test_a_position_opens_as_a_fixed_game_only_on_its_own_board():
    dealt, typed = play_both(cheops(shuffle=True), 6, 100)
    assert typed.game.state_from_dict(dealt.to_dict()).key() == typed.key()
    with pytest.raises(FormatError, match="shuffle=True"):
        cheops().state_from_dict(dealt.to_dict())


@pytest.mark.parametrize("start", [None, {}])
def test_a_record_that_has_lost_its_board_is_refused(start):
    stored = cheops(shuffle=True).new_state(0).record().to_dict()
    with pytest.raises(FormatError, match="'start' lacks"):
        Record.from_dict(stored | {"start": start})


def test_the_stored_samples_open_and_the_seed_still_deals_their_board():
    record = Record.load(SAMPLES / "cheops-shuffled-record.json")
    board = record.final_state().board.map
    assert board == load_map(SAMPLES / "saved-map.toml") == record.game.new_state(7).board.map
    assert board.hexes[5] == (Cell(0, 7), "ore", 4)
    assert record.final_state().scores == [3, 9]
