"""The tables of records: their values, their schema, and what reads them."""

import contextlib
import json
import re
import shutil
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import pharaoh_gym
from pharaoh_gym import ArgumentError, FormatError, Record
from pharaoh_gym.data.tables import Dataset, records, rows, save_tables, tabulate
from tests.cheops.setups import cheops, play, position, seat
from tests.core.games import game_of, played_game

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
GAMES = {label: game_of(label) for label in ("faraon-crowded", "cheops-short", "cheops-island")}
GAMES["cheops-shuffled"] = cheops(players=3, shuffle=True, max_turns=20)
on_games = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
FARAON = game_of("faraon-short")


def record_of(game, seed):
    return played_game(game, seed)[-1].record(players=list("ABCD"[: game.num_players]))


@pytest.fixture
def data(tmp_path, monkeypatch):
    """Five games in three parts."""
    monkeypatch.setattr(records, "MOST_GAMES_A_PART", 2)
    games = [record_of(FARAON, seed) for seed in range(5)]
    return save_tables(games, tmp_path / "data", observations=True)


@on_games
def test_each_row_is_what_the_states_say(game, monkeypatch):
    monkeypatch.setattr(rows, "_OBSERVED_ROWS_AT_ONCE", 97)  # Pieces end in the middle of games.
    games, moves = tabulate([record_of(game, seed) for seed in range(2)], observations=True)
    arrays = {name: moves[name].to_numpy() for name in ("observation", "mask")}
    found = enumerate(moves.drop_columns(list(arrays)).to_pylist())
    for number, summary in enumerate(games.to_pylist()):
        states = played_game(game, number)
        end, history = states[-1], states[-1].history
        for ply, (before, after, move) in enumerate(zip(states, states[1:], history, strict=False)):
            (index, row), mover, action = next(found), before.to_move, before.action(move)
            kinds = game.action_layout.items()
            assert row == {
                "game": number,
                "ply": ply,
                "turn": history[:ply].count("end") if game.name == "cheops" else ply,
                "seat": mover,
                "agent": "ABCD"[mover],
                "kind": next(name for name, field in kinds if action < field.stop),
                "move": move,
                "outcome": move.removeprefix(before.move_text(action)).strip() or None,
                "action": action,
                "choices": len(before.legal_actions()),
                "opening": False,
                "fallback": False,
                "score": after.scores[mover],
                **{f"score_{at}": [*after.scores, None, None][at] for at in range(4)},
                "reward": end.rewards[mover],
            }
            assert np.array_equal(arrays["observation"][index], before.view(mover).observation)
            assert np.array_equal(arrays["mask"][index], before.mask)
        for name in ("ending", "winners", "scores", "rewards"):
            assert summary[name] == getattr(end, name)
        assert summary["length"] == len(history)
    assert next(found, None) is None


def test_every_record_comes_back_as_it_was(tmp_path):
    set_up = play(position(seat(hand="wool, grain, ore")), "buy knight").record(why="=1+1 \u2603")
    originals = [record_of(game, 0) for game in GAMES.values()]
    originals += [set_up, FARAON.new_state().record(players="not a list")]
    data = save_tables(originals, tmp_path)
    assert [data.record(number) for number in range(len(data))] == originals


def test_an_unfinished_game_has_no_ending_and_no_reward():
    games, moves = tabulate(played_game(FARAON, 0)[3].record(opening_moves=2))
    (row,) = games.select(["ending", "rewards", "agents"]).to_pylist()
    assert row == {"ending": None, "rewards": None, "agents": [None] * 3}
    assert moves["reward"].to_pylist() == [None] * 3
    assert moves["opening"].to_pylist() == [True, True, False]


def test_fallbacks_are_marked_and_unknown_where_an_old_record_only_counted_them():
    state = played_game(FARAON, 0)[4]
    counters = [{"failures": 1}, {"failures": 0}, {}]
    for notes, expected in [
        ({"fallbacks": [3], "counters": counters}, [False, False, False, True]),
        ({"counters": counters}, [None, False, False, None]),
        ({"counters": counters, "forfeit": {"seat": 0}}, [False] * 4),
        ({"fallbacks": "none", "counters": [3]}, [False] * 4),
    ]:
        moves = tabulate([state.record(), state.record(**notes)])[1]
        assert moves["fallback"].to_pylist() == [False] * 4 + expected


def test_a_folder_of_records_gives_the_tables_of_its_files(tmp_path):
    originals = [record_of(FARAON, seed) for seed in range(2)]
    for name, record in zip(("a.json", "b.JSON"), originals, strict=True):
        record.save(tmp_path / "records" / name)
    for stray in ("report.json", "records/notes.txt", "records/._a.json"):
        (tmp_path / stray).write_text("{}")
    games, moves = tabulate(tmp_path)
    assert moves == tabulate(originals)[1]
    assert games["file"].to_pylist() == ["a.json", "b.JSON"]


def test_the_files_hold_what_tabulate_gives(data):
    games, moves = tabulate(map(data.record, range(5)), observations=True)
    assert (data.games(), data.moves()) == (games, moves)
    chosen = data.moves(["move"], games=[4, 1])
    assert chosen["move"].to_pylist() == [*data.record(1).moves, *data.record(4).moves]
    assert data.moves("seat", games=[]).shape == (0, 1)


def test_pandas_polars_and_duckdb_read_the_folders_as_they_are(data):
    for name, table in {"games": data.games(), "moves": data.moves()}.items():
        folder = data.folder / name
        query = duckdb.sql(f"SELECT * FROM '{folder}/*.parquet'")
        frames = pl.read_parquet(folder), pl.from_arrow(query.arrow())
        assert [frame.to_dicts() for frame in frames] == [table.to_pylist()] * 2
        pd.testing.assert_frame_equal(pd.read_parquet(folder), table.to_pandas())


def test_the_manual_lists_every_column_with_its_type(data):
    trades = Dataset(SAMPLES / "tables-v1-with-trades").trades()
    page = (ROOT / "docs" / "data.md").read_text("utf-8")
    for name, table in {"games": data.games(), "moves": data.moves(), "trades": trades}.items():
        section = page.partition(f"### `{name}`")[2].partition("\n#")[0]
        listed = [
            (column, kind)
            for columns, kind in re.findall(r"^\| (`.*?`) \| (.*?) \|", section, re.MULTILINE)
            for column in re.findall(r"`(\w+)`", columns)
        ]
        types = [
            re.sub(r".*list<element: (\w+).*", r"list of \1", str(t)) for t in table.schema.types
        ]
        assert listed == list(zip(table.column_names, types, strict=True))


def test_the_stored_sample_opens_and_is_what_its_records_give():
    sample = Dataset(SAMPLES / "tables-v1")
    games, moves = tabulate(map(sample.record, range(len(sample))), observations=True)
    assert sample.games() == games.select(sample.games().column_names)
    assert sample.moves() == moves.select(sample.moves().column_names)
    assert {"observation", "mask", "outcome"} < set(sample.moves().column_names)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda data: Dataset(data.folder / "games"), "folder that holds games/ and moves/"),
        (lambda data: Dataset(None), "path"),
        (
            lambda data: data.moves(["seats"]),
            "Unknown column of moves 'seats'. Did you mean 'seat'",
        ),
        (lambda data: Dataset(SAMPLES / "tables-v1").games([1]), "Unknown column of games 1"),
        (lambda data: data.record(5), "no game 5 in <Dataset of 5 games"),
        (lambda data: data.record(-1), "0 or more, not -1"),
        (lambda data: data.record("first"), "whole number"),
        (lambda data: save_tables(data.record(0), data.folder), "new or empty folder"),
        (
            lambda data: save_tables(data.record(0), data.folder / "x").moves("mask"),
            "--observations",
        ),
        (lambda data: tabulate([]), "no records"),
        (lambda data: tabulate(data.folder), "no .json file"),
        (lambda data: tabulate(data.folder / "absent"), "Cannot read .*absent"),
        (lambda data: tabulate(FARAON.new_state()), "not of State"),
        (lambda data: tabulate(Record(FARAON, ("pass",))), "Game 0: Move 1 .* illegal"),
        (lambda data: tabulate(Record(FARAON, (), notes={"x": {1}})), "notes are not JSON"),
        (
            lambda data: tabulate([data.record(0), Record(cheops(), ())], observations=True),
            "cannot hold the observations",
        ),
    ],
)
def test_a_mistake_gets_a_clear_error(data, mistake, message):
    with pytest.raises(pharaoh_gym.PharaohError, match=message):
        mistake(data)


def test_a_bad_record_is_named_and_leaves_no_half_of_the_tables(tmp_path):
    for name in ("cheops-record.json", "faraon-record.json"):
        shutil.copy(SAMPLES / name, tmp_path)
    (tmp_path / "z.json").write_text("[1, 2")
    with pytest.raises(FormatError, match=r"z\.json"):
        save_tables(tmp_path, tmp_path / "out")
    assert list((tmp_path / "out").iterdir()) == []


def test_a_file_that_is_damaged_or_from_a_later_release_is_named(data):
    first, second, third = sorted((data.folder / "moves").iterdir())
    first.write_bytes(first.read_bytes()[:-20])
    later = {"pharaoh-gym": json.dumps({"format": "pharaoh-gym tables", "version": 2})}
    pq.write_table(pq.read_table(second).replace_schema_metadata(later), second)
    pq.write_table(pq.read_table(third).slice(1), third)
    messages = {
        0: f"Cannot read .*{first.name}",
        2: "version 2.*Upgrade",
        4: r"\d+ of its \d+ moves",
    }
    for game, message in messages.items():
        with pytest.raises(FormatError, match=message):
            data.record(game)
    with pytest.raises(ArgumentError, match="no game"):
        data.moves(games=[9])


def test_no_flipped_bit_is_read_as_other_data(tmp_path):
    data = save_tables(played_game(FARAON, 0)[9].record(), tmp_path)
    (path,) = (tmp_path / "moves").iterdir()
    content, moves, unnoticed = path.read_bytes(), data.moves(), 0
    for bit in range(0, 8 * len(content), 13):
        flipped = bytearray(content)
        flipped[bit // 8] ^= 1 << bit % 8
        path.write_bytes(flipped)
        with contextlib.suppress(FormatError):
            assert data.moves() == moves
            unnoticed += 1
    assert unnoticed < 15  # Those in the marker before the checksum.


def test_other_tools_can_verify_the_pages(data):
    path = next((data.folder / "moves").iterdir())
    column = pq.read_metadata(path).row_group(0).column(0)
    content = bytearray(path.read_bytes())
    content[column.dictionary_page_offset + column.total_compressed_size - 1] ^= 1
    path.write_bytes(content)
    with pytest.raises(OSError, match="CRC"):
        pq.read_table(path, page_checksum_verification=True)
