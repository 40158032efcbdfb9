"""Moves, records and positions as people type, edit and damage them."""

import json
import os
import random
from pathlib import Path

import numpy as np
import pytest

from pharaoh_gym import ArgumentError, FormatError, IllegalMoveError, PharaohError, Record
from pharaoh_gym.files import write_atomically
from tests.core.fuzzing import mangle_data, mangle_text
from tests.core.games import game_of, on_games, play_on, played_game, sample_states

SAMPLES = Path(__file__).parents[1] / "samples"


def sample(name):
    return (SAMPLES / f"{name}.json").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "typed", "usual"),
    [
        ("faraon", "  MOVE\t0   13\n", "move 0 13"),
        ("faraon", "move 27-40", "move 27 40"),
        ("faraon", "Claim41", "claim 41"),
        ("cheops", "road 50 41", "road 41 50"),
        ("cheops", "Ship 100, 93", "ship 93 100"),
        ("cheops", "lift 16 - 9", "lift 9 16"),
        ("cheops", "robber c4", "robber C4"),
        ("cheops", "robber C\u00a04", "robber C4"),
        ("cheops", "Trade Wool Ore VIA 2", "trade wool ore via 2"),
        ("cheops", "ROLL 3,4", "roll"),
    ],
)
def test_a_move_in_any_case_and_spacing(name, typed, usual):
    state = game_of(name).new_state()
    assert state.move_text(state.action(typed)) == usual


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("setle 41", "Unknown move 'setle 41'. Did you mean 'settle 41'"),
        ("settle -41", "Unknown move"),
        ("settle 4 1", "Unknown move"),
        ("settle 41.0", "Unknown move"),
        ("roll 3 7", "Unknown move"),
        ("settle 50", "start corner.*C7.*Legal now: settle 15"),
        ("roll 3 4", "must now found a settlement"),
        ("\x1b[2J" * 10**4, r"Unknown move '\\x1b"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_a_wrong_move_gets_a_short_reason(typed, message):
    with pytest.raises(IllegalMoveError, match=message) as caught:
        game_of("cheops").new_state().play(typed)
    assert len(str(caught.value)) < 400


@on_games(["faraon", "cheops"])
def test_a_mangled_move_is_refused_or_is_a_legal_one(game):
    rng = random.Random(0)
    for state in sample_states(game):
        for move in state.legal_moves()[:2]:
            twin, typed = state.clone(), mangle_text(move, rng).decode(errors="replace")
            try:
                assert state.action(twin.play(typed)) in state.legal_actions()
            except IllegalMoveError:
                assert twin.fields.tobytes() == state.fields.tobytes()


@pytest.mark.parametrize(("name", "scores"), [("faraon", [0, 1]), ("cheops", [4, 5])])
def test_the_stored_samples_open(name, scores):
    record = Record.load(SAMPLES / f"{name}-record.json")
    assert record.final_state().scores == scores
    position = record.game.state_from_dict(json.loads(sample(f"{name}-position")))
    assert position.key() == record.states()[30].key()


@pytest.mark.parametrize(
    "resaved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
        lambda text: text.replace('"settle ', '" Settle  ').replace('"roll ', '"ROLL').encode(),
    ],
)
def test_a_record_as_other_programs_save_it(resaved, tmp_path):
    (tmp_path / "game.json").write_bytes(resaved(sample("cheops-record")))
    original = Record.load(SAMPLES / "cheops-record.json").final_state()
    assert Record.load(tmp_path / "game.json").final_state().history == original.history


def with_move(text, number, move):
    data = json.loads(text)
    data["moves"][number - 1] = move
    return json.dumps(data)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:-40], "cut short"),
        (lambda text: "", "is empty"),
        (lambda text: "[" * 10**5, "not JSON"),
        (lambda text: "[]", "not a pharaoh-gym record"),
        (lambda text: sample("cheops-position"), "not a pharaoh-gym record"),
        (lambda text: text.replace('"version": 1', '"version": 2', 1), "version 2.*Upgrade"),
        (lambda text: text.replace('"cheops"', '"os.system"'), "Unknown game 'os.system'"),
        (lambda text: text.replace('"moves"', '"move"'), "Did you mean 'moves'"),
        (lambda text: text.replace('"notes"', '"moves"'), "'moves' is given twice"),
        (lambda text: text.replace('"players": 2', '"players": 9'), "'players' cannot be 9"),
        (lambda text: text.replace("wood:5", "wood:7"), "Row 2, column B"),
        (lambda text: with_move(text, 3, "end"), "Move 3 of the record: 'end'.* is illegal"),
        (lambda text: with_move(text, 3, "setle 9"), "Move 3 of the record: Unknown move"),
        (lambda text: with_move(text, 3, 17), "'moves.2' cannot be 17"),
        (lambda text: with_move(text, 13, "roll"), "Move 13 .* must name its chance outcome"),
        (lambda text: text.replace('"\n ]', '", "end"\n ]'), "the game is over"),
    ],
)
def test_a_damaged_record_gets_its_file_and_cause(edit, message, tmp_path):
    (tmp_path / "game.json").write_text(edit(sample("cheops-record")))
    with pytest.raises(FormatError, match=f"game.json.*{message}"):
        Record.load(tmp_path / "game.json")


@pytest.mark.parametrize("name", ["faraon", "cheops"])
def test_a_mangled_record_is_refused_or_replays_as_written(name, tmp_path):
    rng, text, path, opened = random.Random(0), sample(f"{name}-record"), tmp_path / "r.json", 0
    data = json.loads(text)
    for attempt in range(300):
        edited = json.dumps(mangle_data(data, data, rng)).encode()
        path.write_bytes(edited if attempt % 2 else mangle_text(text, rng))
        try:
            record = Record.load(path)
        except FormatError:
            continue
        assert record.final_state(seed=1).key() == record.final_state(seed=2).key()
        assert list(record.moves) == json.loads(path.read_bytes())["moves"]
        opened += 1
    assert 0 < opened < 300


def test_a_failed_save_leaves_the_old_file(tmp_path):
    state, path = played_game(game_of("faraon"), 0)[5], tmp_path / "new folder" / "game.json"
    state.record().save(path)
    for note in (object(), float("nan")):
        with pytest.raises(ArgumentError, match="notes must be JSON"):
            state.record(note=note).save(path)
    assert Record.load(path) == state.record()
    assert list(path.parent.iterdir()) == [path]
    with pytest.raises(ArgumentError, match="Expected a file's path"):
        state.record().save(None)


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
def test_saving_keeps_a_link_a_link_and_a_pipe_a_pipe(tmp_path):
    link, pipe = tmp_path / "link", tmp_path / "pipe"
    link.symlink_to(tmp_path / "real")
    write_atomically(link, "new")
    assert (link.is_symlink(), (tmp_path / "real").read_text()) == (True, "new")
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_atomically(pipe, "new")
        assert (pipe.is_fifo(), reader.read()) == (True, "new")


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ([], "A position is a dict"),
        ({"neutral": print}, "only plain data"),
        ({"version": 2}, "version 2.*Upgrade"),
        ({"game": "cheops"}, "a position of 'cheops'"),
        ({"nutral": []}, "Did you mean 'neutral'"),
        ({"neutral": [51]}, "'neutral.0' cannot be 51"),
        ({"neutral": [5], "owned": [5, None]}, "a square holds two stones"),
        ({"neutral": [1, 2, 3, 4, 5, 6, 7, 8]}, "8 stones of 7"),
        ({"neutral": [44]}, "a neutral stone is on a throne"),
        ({"owned": [44, 45]}, "only the last seat to move"),
        ({"owned": [40]}, "each of the 2 seats"),
        ({"to_move": 2}, "no seat 2"),
        ({"plies": 1001}, "past the cut-off"),
    ],
)
def test_a_wrong_position_is_refused(position, message):
    with pytest.raises(FormatError, match=message):
        game_of("faraon").state_from_dict(position)


def test_a_position_may_hold_tuples_sets_and_numpy_values():
    load = game_of("faraon").state_from_dict
    plain = load({"neutral": [3, 9], "owned": [40, None], "to_move": 1})
    for neutral in ((3, 9), {9, 3}, np.array([3, 9])):
        typed = {"neutral": neutral, "owned": (np.int8(40), None), "to_move": np.int64(1)}
        assert load(typed).key() == plain.key()


@on_games(["faraon-crowded", "cheops", "cheops-ships", "cheops-site"])
def test_a_mangled_position_is_refused_or_plays_on_soundly(game):
    rng, positions, opened = random.Random(0), [s.to_dict() for s in sample_states(game)], 0
    for _ in range(400):
        try:
            state = game.state_from_dict(mangle_data(*rng.sample(positions, 2), rng), seed=1)
        except PharaohError:
            continue
        for world in (state.resample(rng.randrange(game.num_players), seed=1), state):
            assert (world.full_observation() <= game.full_observation_layout.high).all()
            play_on(world, 12)
            assert game.state_from_dict(world.to_dict()).key() == world.key()
        opened += 1
    assert 40 < opened < 360
