"""Catan's second encoder, its appraiser, and the games that the appraiser learns from."""

import random
import runpy
from pathlib import Path

import numpy as np
import pytest
import torch
import typer

import pharaoh_gym
from cheops_env.observation import observe_base_game
from cheops_env.rules.shuffling import position_in
from cheops_env.state import Phase, Position, PositionRoom
from cheops_env.tables import Tables
from pharaoh_agents.catan.foresight import encoder
from pharaoh_agents.catan.foresight.appraisal import Appraisal, appraise, begin_appraisals
from pharaoh_agents.catan.foresight.practice import Sample, practise
from pharaoh_agents.catan.foresight.rebuilding import rebuild
from pharaoh_agents.catan.foresight.weights import FORMAT, load_appraiser, shipped_appraiser
from pharaoh_agents.cheops.encoder import third
from pharaoh_agents.cheops.encoder.geometry import Geometry
from pharaoh_agents.cheops.heuristic.agent import Heuristic
from pharaoh_agents.cheops.observed import Table
from pharaoh_agents.networks import encoder_for
from pharaoh_agents.networks.tensor_files import write_tensors
from pharaoh_gym import FormatError
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import scratch, struct_at
from tests.catan.test_rules import MIDDLE, catan
from tests.cheops.changed_rules import game_with_changed_rules
from tests.cheops.setups import large_map, position, seat
from tests.training.helpers import positions

ROOT = Path(__file__).parents[2]


@entry
def _observe_again(geometries, observations, out):
    geometry, table = struct_at(Geometry, geometries.ctypes.data), scratch(Table)
    tables, game = struct_at(Tables, geometry.tables), position_in(scratch(PositionRoom))
    for index in range(len(out)):
        third.widen(geometry, observations[index], table)
        if rebuild(geometry, tables, observations[index], table, game):
            observe_base_game(game, tables, 0, out[index])


@entry
def _appraise_each(engines, states, weights, appraisals, is_fresh, out):
    tables = struct_at(Tables, engines[0].tables)
    for index in range(len(out)):
        game = struct_at(Position, states[index].ctypes.data)
        if is_fresh or index == 0:
            begin_appraisals(game, tables, weights, appraisals[0])
        out[index] = appraise(game, tables, 1, appraisals[0])


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(ROOT / "training" / "fit_appraiser.py"))


def rows_by_move(state):
    view, actions = state.view(state.to_move), np.array(state.legal_actions())
    rows = encoder_for(state.game, 2).encode(view.observation[None], 0 * actions, actions)[1]
    own = rows[:, third.ROW_SIZE :].copy().view(encoder._Row.dtype)[:, 0]
    return dict(zip(state.legal_moves(), own, strict=True))


@pytest.mark.parametrize("options", [{}, {"players": 2, "shuffle": False}])
def test_a_rebuilt_position_looks_as_the_game_did(options):
    game = catan(**options)
    seen = positions(game).observations
    again = np.zeros_like(seen)
    _observe_again(encoder_for(game, 2).geometry, seen, again)
    of_offers = {"offer", "accepted", "offers_made", "terms", "answers", "partners"}
    for name in set(game.observation_layout) - {*of_offers, "known", "bought"}:
        part = game.observation_layout[name]
        assert (part.of(again) == part.of(seen)).all(), name


def test_an_appraisal_does_not_depend_on_those_before_it():
    game, states = catan(), []
    state = game.new_state(4)
    agent = pharaoh_gym.agent.load_agent("heuristic", game, 0)
    while not state.is_over:
        states.append(state.view(1).fields)
        state.play(agent.act(state.view(state.to_move)))
    raw, found = (
        np.array(states).view(np.uint8).reshape(len(states), -1),
        np.empty((2, len(states))),
    )
    for is_fresh in (0, 1):
        arguments = shipped_appraiser().ctypes.data, Appraisal.zeros(), is_fresh, found[is_fresh]
        _appraise_each(game.engine, raw, *arguments)
    assert np.ptp(found[0]) > 0.1
    np.testing.assert_allclose(*found, atol=1e-4)


def test_it_begins_with_the_first_encoders_numbers():
    game = catan()
    batch = positions(game)
    first, second = (
        encoder_for(game, version).encode(batch.observations, *np.nonzero(batch.masks))
        for version in (1, 2)
    )
    for narrow, wide in zip(first, second, strict=True):
        assert (wide[:, : narrow.shape[1]] == narrow).all()


def test_it_sees_a_win_that_takes_two_trades_with_the_bank():
    mover = seat(MIDDLE[2], cities=[MIDDLE[4]], hand="8 wool, 3 ore")
    rows = rows_by_move(position(mover, game=catan(shuffle=False, target=4)))
    assert [move for move, row in rows.items() if row["is_best"]] == ["trade wool grain"]


class Steady(Heuristic):
    def new_memory(self):
        memory = super().new_memory()
        memory["whim"] = 0
        return memory


def foreseen(state, seat):
    actions = np.array(state.legal_actions() if seat == state.to_move else [], np.int64)
    seen = state.view(seat).observation[None]
    summaries = encoder_for(state.game, 2).encode(seen, 0 * actions, actions)[0]
    return summaries[0, third.SUMMARY_SIZE :].view(encoder._Summary.dtype)[0]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_founding_move_is_worth_what_the_whole_founding_comes_to(players):
    game = catan(players=players)
    state, steady = game.new_state(players), Steady(game, 0)
    for done in range(4 * players):
        seat, wanted = state.to_move, foreseen(state, state.to_move)["best_plan"]
        state.play(next(move for move, row in rows_by_move(state).items() if row["is_best"]))
        world = state.clone()
        for _ in range(4 * players - done - 1):
            world.play(steady.act(world.view(world.to_move)))
        chances = foreseen(world, players - 1)["chances"]
        assert chances[(seat + 1) % players] == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_it_reads_any_rules_and_any_map(seed):
    grid = (
        large_map()["grid"].replace("nile", "sea").replace("site", "desert").replace("gold", "ore")
    )
    options = {"map": large_map() | {"grid": grid}, "shuffle": False} if seed % 4 == 0 else {}
    game = game_with_changed_rules("catan", random.Random(seed), players=2 + seed % 3, **options)
    batch = positions(game, 48)
    summaries, rows = encoder_for(game, 2).encode(batch.observations, *np.nonzero(batch.masks))
    assert np.abs(summaries[:, third.SUMMARY_SIZE :]).max() <= 3.001
    assert np.abs(rows[:, third.ROW_SIZE :]).max() <= 3.001
    is_best = rows[:, third.ROW_SIZE :].copy().view(encoder._Row.dtype)["is_best"][:, 0]
    has_best = np.bincount(np.nonzero(batch.masks)[0], is_best) > 0
    assert has_best[batch.states["phase"] == Phase.MAIN].all()


def test_damaged_observations_and_illegal_actions_give_finite_numbers():
    game, rng = catan(), np.random.default_rng(0)
    seen = np.tile(positions(game, 48).observations, (6, 1))
    damaged = rng.random(seen.shape) < np.geomspace(0.002, 0.3, len(seen))[:, None]
    seen = np.where(damaged, rng.choice([0, 1, 2, 7, 128, 255], seen.shape), seen).astype(np.uint8)
    masks = np.ones((len(seen), game.num_actions), bool)
    summaries, rows = encoder_for(game, 2).encode(seen, *np.nonzero(masks))
    assert np.isfinite(summaries[:, third.SUMMARY_SIZE :]).all()
    assert np.isfinite(rows[:, third.ROW_SIZE :]).all()


@pytest.fixture(scope="module")
def samples():
    return practise(catan(max_offers=0), shipped_appraiser(), 1, Sample.zeros(20_000))


def test_luck_has_a_mean_of_zero(samples):
    luck = samples["luck"][samples["is_twin"] == 0]
    assert (np.abs(luck.mean(axis=(0, 1))) < 0.04 * luck.std(axis=(0, 1))).all()


def test_twins_share_most_of_their_luck(samples):
    twins = np.flatnonzero(samples["first_twin"])
    errors = samples["target"] - samples["chances"]
    gaps = errors[twins] - errors[twins - samples["first_twin"][twins]]
    assert gaps.var() < errors[twins].var() / 2  # Apart, it would be twice as much.


def test_the_shipped_appraiser_is_calibrated(samples):
    chances, targets = samples["chances"].ravel(), samples["target"].ravel()
    for low in (0, 0.2, 0.4, 0.6):
        chosen = (low <= chances) & (chances < low + 0.2)
        assert targets[chosen].mean() == pytest.approx(chances[chosen].mean(), abs=0.03)


@pytest.mark.parametrize("players", [2, 4])
def test_the_trained_model_is_the_compiled_one(script, players):
    torch.manual_seed(0)
    model, appraiser = script["Model"](), shipped_appraiser().copy()
    model.is_half, model.last.weight.data[0] = False, 10 * model.last.weight.data[0]
    model.blend_into(appraiser, 1)
    found = practise(catan(max_offers=0, players=players), appraiser, 1, Sample.zeros(1600))
    features = torch.from_numpy(found["features"].view(np.int16)).view(torch.bfloat16)
    logs, _ = model(features, torch.arange(4).expand(len(found), 4) < players)
    assert found["chances"][:, 0].std() > 0.03
    np.testing.assert_allclose(logs.detach().exp(), found["chances"], atol=0.005)


def test_the_script_gives_the_same_weights_with_any_number_of_workers(script, tmp_path):
    for workers in (1, 2):
        script["main"](tmp_path / str(workers), rounds=2, workers=workers)
    (one, about), (two, _) = (load_appraiser(tmp_path / name) for name in "12")
    assert (one.tobytes(), about["rounds"]) == (two.tobytes(), 2)
    with pytest.raises(typer.BadParameter, match="would be lost"):
        script["main"](tmp_path / "1")


def test_an_appraiser_of_version_1_opens():
    record, about = load_appraiser(ROOT / "tests" / "samples" / "catan-appraiser-v1.safetensors")
    assert (record["last"][0, :3].tolist(), about) == ([0, 1, 2], {"rounds": 0})


def test_an_appraiser_of_another_shape_is_refused(tmp_path):
    write_tensors(tmp_path / "a", {"first": np.zeros(3, np.float32)}, FORMAT, 1)
    with pytest.raises(FormatError, match="a: The weights need a tensor 'first' of shape"):
        load_appraiser(tmp_path / "a")
