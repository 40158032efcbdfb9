import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents.catan.foresight.weights import SHIPPED_APPRAISER
from pharaoh_agents.faraon.blunders import sample_positions
from pharaoh_agents.faraon.solver import load_table
from pharaoh_agents.networks.tensor_files import read_tensors, write_tensors
from pharaoh_agents.networks.weights import FORMAT, SHIPPED, VERSION, TrainedWeights
from pharaoh_gym import FormatError
from pharaoh_training.recipe import load_recipe, read_recipe

AGENTS = ["ppo", "ppo:temperature=1", "ppo-search:nodes=300"]
SAMPLES = Path(__file__).parents[1] / "samples"
FARAON = SHIPPED / "faraon.safetensors"


@pytest.mark.parametrize("name", ["faraon", "cheops", "catan"])
def test_shipped_weights_are_small_and_say_how_they_were_made(name):
    paths = list(SHIPPED.glob(f"{name}*"))
    assert 0 < sum(path.stat().st_size for path in paths) < 5_000_000
    for path in set(paths) - {SHIPPED_APPRAISER}:
        about = TrainedWeights.load(path).about
        assert about["recipe"]["game"] == name
        assert about["steps"] >= about["recipe"]["steps"]
        assert 0 < about["seconds"] < 90 * 60


@pytest.mark.parametrize(
    ("agent", "recipe"),
    [
        ("ppo", "cheops-wide"),
        ("ppo-v2", "cheops-long"),
        ("outsider", "cheops-outsider"),
        ("ppo", "catan-founding"),
        ("outsider", "catan-outsider"),
        ("ppo", "faraon-long"),
    ],
)
def test_the_weights_come_from_the_shipped_recipes(agent, recipe):
    about = pharaoh_agents.load(agent, load_recipe(recipe).load_game()).weights.about
    used, shipped = read_recipe(about["recipe"]), load_recipe(recipe)
    assert used.load_game() == shipped.load_game()  # A resumed run spells out its options.
    assert used.model_dump(exclude={"options"}) == shipped.model_dump(exclude={"options"})


def lone_share(game, lone, others, games=120):
    seating = [others] * (game.num_players - 1) + [lone]
    return (game.new_batch(games, seed=1).playout(seating)[:, -1] > 0).mean()


@pytest.mark.parametrize("options", [{}, {"shuffle": True}, {"map": "thebes"}, {"players": 2}])
def test_cheops_ppo_is_above_even_in_both_directions(options):
    game = pharaoh_gym.load("cheops", max_offers=0, **options)
    even, games = 1 / game.num_players, 120 if game.num_players > 2 else 600  # A duel is closer.
    assert lone_share(game, "heuristic", "ppo", games) < even
    assert lone_share(game, "ppo", "heuristic", games) > even


@pytest.mark.parametrize("options", [{}, {"max_offers": 0}, {"players": 3}])
def test_catans_ppo_wins_more_than_the_heuristic_beside_it(options):
    game = pharaoh_gym.load("catan", **options)
    assert lone_share(game, "heuristic", "ppo", 300) < lone_share(game, "ppo", "heuristic", 300)


@pytest.mark.parametrize(("players", "least"), [(3, 0.6), (4, 0.45)])
def test_faraons_ppo_beats_a_crowd(players, least):
    assert lone_share(pharaoh_gym.load("faraon", players=players), "ppo", "heuristic") > least


@pytest.mark.parametrize("stones", [3, 7])
@pytest.mark.parametrize("spec", ["ppo", "ppo-search:nodes=100"])
def test_faraons_networks_go_for_the_win_against_the_heuristic(spec, stones):
    batch = pharaoh_gym.load("faraon", stones=stones).new_batch(40, seed=1)
    assert batch.playout(["heuristic", spec])[:, 1].mean() > 0.6


@pytest.mark.parametrize("spec", AGENTS)
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("faraon", {"players": 3, "stones": 5, "max_plies": 80}),
        ("cheops", {"players": 3, "ship_moves": True, "target": 7, "shuffle": True}),
        ("catan", {"players": 3, "target": 6}),
    ],
)
def test_it_acts_on_its_view_alone_and_survives_pickling(name, options, spec):
    game = pharaoh_gym.load(name, **options)
    agent, state = pharaoh_agents.load(spec, game, seed=1), game.new_state(1)
    twin = pickle.loads(pickle.dumps(agent))
    while not state.is_over:
        seat = state.to_move
        action = agent.act(state.view(seat))
        assert twin.act(state.resample(seat, seed=action).view(seat)) == action
        state.play(action)


def test_faraons_search_keeps_the_policys_move_unless_another_is_clearly_better():
    game = pharaoh_gym.load("faraon", stones=3)
    batch = sample_positions(game)
    policy = batch.agent_actions("ppo-v1")
    free, loyal = (batch.agent_actions(f"ppo-search-v1:depth=3,margin={m}") for m in (0, 0.5))
    assert (loyal == policy).mean() > (free == policy).mean() + 0.1

    table = load_table(game)
    values, distances = table.outcomes(batch)
    is_proved = (values == 1) & (distances <= 3)
    assert is_proved.any()
    assert (table.action_values(batch)[np.arange(len(batch)), loyal][is_proved] == 1).all()


def test_it_plays_without_torch():
    program = (
        "import sys, pharaoh_gym, pharaoh_agents; sys.modules['torch'] = None;"
        "game = pharaoh_gym.load('faraon');"
        "print(game.new_batch(20, seed=1).playout(['ppo', 'random'])[:, 0].sum())"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert float(done.stdout) >= 18


@pytest.mark.parametrize("spec", [str(FARAON), f"ppo:weights={FARAON}"])
def test_a_batch_takes_a_weights_file(spec):
    batch = pharaoh_gym.load("faraon").new_batch(20, seed=1)
    assert batch.playout([spec, "random"])[:, 0].sum() >= 18


@pytest.mark.parametrize("version", [1, 2])
def test_each_versions_weights_play(version):
    game = pharaoh_gym.load("faraon")
    agent = pharaoh_agents.load(SAMPLES / f"faraon-weights-v{version}.safetensors", game)
    assert game.new_batch(20, seed=1).playout([agent, "random"])[:, 0].sum() >= 18


def test_weights_of_version_3_give_their_chances():
    game = pharaoh_gym.load("faraon")
    agent = pharaoh_agents.load(SAMPLES / "faraon-weights-v3.safetensors", game)
    assert agent.chances(game.new_state(1).view(0)).tolist() == [0.5, 0.5]  # It saw no result.


def test_weights_load_for_a_game_that_names_no_ppo(monkeypatch):
    game = pharaoh_gym.load("faraon")
    monkeypatch.setattr("pharaoh_gym.registry.agent_names", lambda name: ["random"])
    agent = pharaoh_agents.load(str(FARAON), game)
    assert game.new_batch(20, seed=1).playout([agent, "random"])[:, 0].sum() >= 18


def test_weights_for_another_game_or_map_are_refused():
    game = pharaoh_gym.load("cheops")
    with pytest.raises(FormatError, match="another game: 'faraon', not 'cheops'"):
        pharaoh_agents.load(str(FARAON), game)
    other = game.options["map"] | {"grid": game.options["map"]["grid"].replace("ore:4", "ore:3")}
    with pytest.raises(FormatError, match="another map"):
        pharaoh_agents.load("ppo-v1", pharaoh_gym.load("cheops", map=other))
    with pytest.raises(FormatError, match="tied to one map"):
        pharaoh_agents.load("ppo-search-v1", pharaoh_gym.load("cheops", shuffle=True))
    renamed = pharaoh_gym.load("cheops", map=game.options["map"] | {"name": "mine"})
    assert pharaoh_agents.load("ppo-v1", renamed).game == renamed


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": VERSION + 1}, "Upgrade"),
        ({"fit": {"game": "faraon", "game version": 1}}, "another game version"),
        ({"fit": {"game": "faraon", "game version": 0, "encoder": 9}}, "no encoder 9"),
        ({"fit": None}, "which game"),
        ({"logit": np.zeros(3, np.float32)}, "w.safetensors: .* 'logit' of shape"),
        ({"value_bias": np.array([np.nan], np.float32)}, "w.safetensors: .* not finite"),
    ],
)
def test_unfit_weights_are_refused_with_the_reason(tmp_path, change, cause):
    tensors, labels = read_tensors(FARAON, FORMAT, VERSION)
    for key, value in change.items():
        (tensors if key in tensors else labels)[key] = value
    path = tmp_path / "w.safetensors"
    write_tensors(path, tensors, FORMAT, labels["version"], fit=labels["fit"], about={})
    with pytest.raises(FormatError, match=cause):
        pharaoh_agents.load(str(path), pharaoh_gym.load("faraon"))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-9], "cut short"),
        (lambda data: b"", "cut short"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged or edited"),
        (lambda data: pickle.dumps(data), "not a safetensors file"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage, cause):
    (tmp_path / "w.safetensors").write_bytes(damage(FARAON.read_bytes()))
    with pytest.raises(FormatError, match=cause):
        TrainedWeights.load(tmp_path / "w.safetensors")
