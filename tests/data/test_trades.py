"""The table of trades, against what the games' states and moves say."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pharaoh_agents
import pharaoh_gym
from cheops_env.components import KIND_NAMES
from pharaoh_gym import ArgumentError, Record
from pharaoh_gym.data.tables import Dataset, rows, save_tables

SAMPLES = Path(__file__).parents[1] / "samples"
GAMES = {
    "cheops": pharaoh_gym.load("cheops", players=3, max_turns=30),
    "cheops-counters": pharaoh_gym.load("cheops", counter_offers=True, max_turns=60),
    "catan": pharaoh_gym.load("catan", max_turns=40, costs={"road": {"wool": 3}}),
}


def collect(game, folder, games=3):
    entrants = ["random"] * game.num_players
    return pharaoh_agents.collect(game, entrants, folder, games=games, workers=1, progress=False)


def expected_trades(number, record):
    """The rows, worked out from the moves' texts, one move at a time."""
    found, table, draft, seats = [], [], [], range(record.game.num_players)
    states = record.states()
    for ply, (state, move) in enumerate(zip(states, record.moves, strict=False)):
        verb, *words = move.split()
        seat, active = state.to_move, int(state.fields["active"])
        if verb in ("give", "want"):
            draft.append(f"{verb}_{words[0]}")
            continue
        if verb == "offer":
            terms = {f"{side}_{kind}": 0 for side in ("give", "want") for kind in KIND_NAMES}
            terms = {key: draft.count(key) for key in terms}
            asked = [each for each in seats if each != seat] if seat == active else [active]
            has = (state.fields["hands"] >= [terms[f"want_{kind}"] for kind in KIND_NAMES]).all(1)
            table = [] if seat == active else table
            row = {"game": number, "ply": ply, "turn": record.moves[:ply].count("end"), **terms}
            row |= {"seat": seat, "agent": record.notes["players"][seat], "fallback": False}
            row |= {"counter": seat != active, "counters_ply": table[0]["ply"] if table else None}
            row |= {"could_pay": [has[each] if each in asked else None for each in seats]}
            table.append(row | {"answers": [None for _ in seats], "partner": None})
            found.append(table[-1])
        if seat != active and verb in ("accept", "reject", "offer", "cancel"):
            table[0]["answers"][seat] = {"offer": "counter", "cancel": "reject"}.get(verb, verb)
        elif verb == "deal" or (verb == "cancel" and not draft):
            partner = int(words[0]) if words else None
            for row in table[1:]:
                row["answers"][active] = "accept" if row["seat"] == partner else "reject"
            if words:
                row = next((row for row in table if row["seat"] == partner), table[0])
                row["partner"] = partner if row is table[0] else active
                gained = states[ply + 1].fields["hands"] - state.fields["hands"]
                due = [row[f"want_{kind}"] - row[f"give_{kind}"] for kind in KIND_NAMES]
                assert gained[row["seat"]].tolist() == due
        draft = []
    return found


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_each_row_is_what_the_moves_say(game, tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "_ROWS_AT_ONCE", 97)  # Pieces end in the middle of offers.
    data = collect(game, tmp_path)
    expected = [row for number in range(3) for row in expected_trades(number, data.record(number))]
    assert data.trades().to_pylist() == expected
    dealt = {row["counter"] for row in expected if row["partner"] is not None}
    assert dealt == {False, bool(game.options.get("counter_offers"))}
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "trades"), data.trades().to_pandas())
    assert data.record(0).game == game


def test_a_folder_without_the_table_makes_it_and_collecting_writes_it(tmp_path):
    data = collect(GAMES["catan"], tmp_path)
    whole, some = data.trades(), data.trades(["ply", "answers"], games=[2])
    shutil.rmtree(tmp_path / "trades")
    assert (data.trades(), data.trades(["ply", "answers"], games=[2])) == (whole, some)
    assert data.trades(games=[]).shape == (0, whole.num_columns)
    with pytest.raises(ArgumentError, match="Did you mean 'partner'"):
        data.trades(["partners"])
    collect(GAMES["catan"], tmp_path)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "trades"), whole.to_pandas())


def test_a_record_may_begin_or_stop_in_the_middle_of_an_offer(tmp_path):
    data = collect(GAMES["catan"], tmp_path / "whole")
    counter = next(row for row in data.trades().to_pylist() if row["counter"] and row["partner"])
    record = data.record(counter["game"])
    start = record.states()[counter["ply"]].to_dict()
    rest = record.moves[counter["ply"] :]
    parts = [Record(record.game, moves, start) for moves in (rest, rest[:1], ())]
    trades = save_tables(parts, tmp_path / "parts").trades().to_pylist()
    lost = {"game": 0, "ply": 0, "agent": None, "counters_ply": None}
    assert trades[0] == counter | lost
    assert trades[-1] == counter | lost | {"game": 1, "answers": [None] * 4, "partner": None}


def test_a_game_without_trade_has_no_such_table(tmp_path):
    data = collect(pharaoh_gym.load("faraon", stones=3, max_plies=20), tmp_path / "faraon")
    assert not (data.folder / "trades").exists()
    with pytest.raises(ArgumentError, match="no trade between players"):
        data.trades()
    silent = collect(pharaoh_gym.load("catan", max_offers=0, max_turns=4), tmp_path / "catan")
    assert len(silent.trades()) == 0


def test_the_stored_samples_give_their_trades():
    for name in ("tables-v1", "tables-v1-with-trades"):
        sample = Dataset(SAMPLES / name)
        expected = [expected_trades(game, sample.record(game)) for game in range(len(sample))]
        assert sample.trades().to_pylist() == list(np.concatenate(expected)) != []


def test_games_with_other_rules_are_kept_apart(tmp_path):
    usual, changed = (pharaoh_gym.load("catan", max_turns=2, points={"army": n}) for n in (2, 1))
    first = collect(usual, tmp_path / "usual", games=1).record(0)
    with pytest.raises(ArgumentError, match="army"):
        collect(changed, tmp_path / "usual")
    second = collect(changed, tmp_path / "changed", games=1).record(0)
    both = save_tables([first, second], tmp_path / "both")
    assert [both.record(number).game for number in range(2)] == [usual, changed]
    assert len(set(both.games()["options"].to_pylist())) == 2
