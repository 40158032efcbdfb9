"""`game.graph`: features by node, edges, and logits from scores by node."""

import numpy as np
import pytest
import torch

import pharaoh_gym
from cheops_env import TERRAINS, TRADES, Phase
from pharaoh_gym import ArgumentError

GAMES = pytest.mark.parametrize("name", ["faraon", "cheops", "catan"])
HEX_GAMES = pytest.mark.parametrize("name", ["cheops", "catan"])


def in_mid_play(game, size=8, moves=300):
    batch = game.new_batch(size, seed=1)
    for _ in range(moves):
        batch.step(batch.random_actions())
    return batch


def named(game, observation):
    graph, features = game.graph, game.graph.features(observation)
    return {
        (kind, name): features[kind][:, place]
        for kind, columns in graph.columns.items()
        for name, place in columns.items()
    }


def blank_scores(graph):
    return {kind: np.zeros((graph.nodes[kind], n)) for kind, n in graph.score_widths.items()}


def moves_raised_by(game, kind, node, column):
    scores = blank_scores(game.graph)
    scores[kind][node, column] = 1
    texts = game.definition.move_texts(0)
    return [texts[action] for action in np.flatnonzero(game.graph.logits(scores))]


@GAMES
def test_features_have_a_row_for_each_node_and_lie_between_0_and_1(name):
    game = pharaoh_gym.load(name)
    graph, batch = game.graph, in_mid_play(game)
    features, as_floats = map(graph.features, (batch.observations, batch.float_observations))
    for kind, count in graph.nodes.items():
        assert features[kind].shape == (8, count, graph.widths[kind])
        assert features[kind].dtype == np.float32
        assert (features[kind].min(), features[kind].max()) == (0, 1)
        assert np.array_equal(features[kind], as_floats[kind])
        assert np.array_equal(features[kind][3], graph.features(batch.observations[3])[kind])
        assert len(graph.features(batch.observations[:0])[kind]) == 0


@GAMES
def test_observations_that_differ_have_features_that_differ(name):
    game = pharaoh_gym.load(name)
    size = game.observation_layout.size
    rows = np.eye(size + 1, size, dtype=np.uint8)
    if "numbers" in game.observation_layout:
        game.observation_layout["numbers"].of(rows)[:] *= 2  # No hex has a 1.
    flat = np.hstack([each.reshape(size + 1, -1) for each in game.graph.features(rows).values()])
    assert len({row.tobytes() for row in flat}) == size + 1


def test_every_map_has_the_same_columns():
    maps = ["nile", "aswan", "fayum", "nubia", "sinai", "thebes"]
    games = [pharaoh_gym.load("cheops", map=name, players=3) for name in maps]
    graphs = [game.graph for game in [*games, pharaoh_gym.load("cheops", shuffle=True)]]
    assert len({graph.nodes["corner"] for graph in graphs}) > 1
    for graph in graphs:
        assert (graph.columns, graph.score_widths) == (graphs[0].columns, graphs[0].score_widths)


@HEX_GAMES
def test_a_board_has_the_same_features_whether_dealt_or_typed(name):
    shuffled = pharaoh_gym.load(name, shuffle=True)
    dealt = shuffled.new_state(seed=5)
    fixed = pharaoh_gym.load(name, shuffle=False, map=dealt.map)
    typed, rng = fixed.new_state(), np.random.default_rng(0)
    for _ in range(200):
        typed.play(dealt.play(rng.choice(dealt.legal_actions())))
    ours, theirs = named(shuffled, dealt.observe(1)), named(fixed, typed.observe(1))
    assert ours.keys() == theirs.keys()
    assert [key for key in ours if not np.array_equal(ours[key], theirs[key])] == []


@HEX_GAMES
def test_features_say_what_is_on_the_board(name):
    game = pharaoh_gym.load(name, shuffle=True)
    state = game.new_state(seed=2)
    corner = int(state.play(state.legal_actions()[0]).split()[1])
    ends = [int(word) for word in state.play(state.legal_actions()[0]).split()[1:]]
    seen, board = named(game, state.observe(1)), state.board
    assert np.argwhere(seen["corner", "settlement"]).tolist() == [[corner, 3]]
    assert np.argwhere(seen["side", "road"]).tolist() == [
        [board.side_corners.tolist().index(ends), 3]
    ]
    assert seen["global", "phase"].argmax() == Phase.FOUND_SETTLEMENT

    hexes = board.hexes
    terrains = [TERRAINS[index] for index in seen["hex", "terrain"].argmax(axis=1)]
    assert terrains == [each.terrain for each in hexes]
    pips = [sum(a + b == each.number for a in range(1, 7) for b in range(1, 7)) for each in hexes]
    assert seen["hex", "pips"][:, 0] * 5 == pytest.approx(pips)
    ore = [
        sum(pips[at] for at in around if at >= 0 and hexes[at].terrain == "ore")
        for around in board.corner_hexes
    ]
    assert seen["corner", "pips"][:, TERRAINS.index("ore")] * 15 == pytest.approx(ore)
    harbours = {
        (end, TRADES.index(harbour.trade))
        for harbour, side in zip(board.map.harbours, board.harbour_sides, strict=True)
        for end in board.side_corners[side]
    }
    assert set(map(tuple, np.argwhere(seen["corner", "harbour"]))) == harbours


def test_faraons_features_say_where_the_stones_are():
    game = pharaoh_gym.load("faraon")
    seen = named(game, game.state_from_dict({"neutral": [3], "owned": [47, None]}).observe(1))
    assert np.argwhere(seen["space", "neutral"]).tolist() == [[3, 0]]
    assert np.argwhere(seen["space", "owned"]).tolist() == [[47, 1]]
    assert (seen["global", "underworld"].argmax(), seen["global", "on_squares"].argmax()) == (5, 2)


def test_edges_join_the_nodes_that_touch():
    cheops, faraon = pharaoh_gym.load("cheops"), pharaoh_gym.load("faraon")
    hexes, corners = cheops.graph.edges["hex", "to", "corner"]
    for corner, around in enumerate(cheops.board.corner_hexes):
        assert set(hexes[corners == corner]) == set(around) - {-1}
    corners, sides = cheops.graph.edges["corner", "to", "side"]
    assert corners[sides == 7].tolist() == cheops.board.side_corners[7].tolist()
    starts, ends = faraon.graph.edges["space", "to", "space"]
    assert (ends[starts == 0].tolist(), starts[ends == 0].tolist()) == ([1, 2], [16, 17])
    assert np.array_equal(faraon.graph.edges["space", "from", "space"], [ends, starts])


@GAMES
def test_batched_edges_stay_within_each_board(name):
    graph = pharaoh_gym.load(name).graph
    for (source, relation, target), edges in graph.batched_edges(3).items():
        one, sizes = (
            graph.edges[source, relation, target],
            [graph.nodes[source], graph.nodes[target]],
        )
        boards, nodes = np.divmod(edges, np.c_[sizes])
        assert (boards == np.arange(3).repeat(one.shape[1])).all()
        assert np.array_equal(nodes, np.tile(one, 3))


@HEX_GAMES
def test_a_nodes_score_goes_to_the_move_at_that_node(name):
    game = pharaoh_gym.load(name)
    low, high = game.board.side_corners[9]
    assert moves_raised_by(game, "hex", 4, 0) == [f"robber {game.board.hex_names[4]}"]
    assert moves_raised_by(game, "corner", 20, 0) == ["settle 20"]
    assert moves_raised_by(game, "corner", 20, 1) == ["city 20"]
    assert moves_raised_by(game, "side", 9, 0) == [f"road {low} {high}"]
    assert moves_raised_by(game, "global", 0, 1) == ["end"]
    ones = {kind: zeros + 1 for kind, zeros in blank_scores(game.graph).items()}
    assert sum(each.size for each in ones.values()) == game.graph.logits(ones).size
    assert game.graph.logits(ones).size == game.num_actions


def test_a_move_in_faraon_adds_the_scores_of_its_start_and_its_end():
    game = pharaoh_gym.load("faraon")
    texts = game.definition.move_texts(0)
    assert moves_raised_by(game, "space", 41, 0) == [t for t in texts if t.split()[1:2] == ["41"]]
    assert moves_raised_by(game, "space", 41, 1) == [t for t in texts if t.split()[2:] == ["41"]]
    assert moves_raised_by(game, "space", 41, 2) == ["claim 41"]
    assert moves_raised_by(game, "global", 0, 0) == ["pass"]


@GAMES
def test_tensors_keep_their_gradients(name):
    graph, rng = pharaoh_gym.load(name).graph, np.random.default_rng(0)
    arrays = {kind: rng.random((2, *each.shape)) for kind, each in blank_scores(graph).items()}
    tensors = {kind: torch.tensor(each, requires_grad=True) for kind, each in arrays.items()}
    logits = graph.logits(tensors)
    assert np.array_equal(logits.detach(), graph.logits(arrays))
    logits.sum().backward()
    assert all(each.grad.any() for each in tensors.values())


def test_bad_input_is_refused():
    game = pharaoh_gym.load("faraon")
    graph, observations = game.graph, game.new_batch(2).observations
    with pytest.raises(ArgumentError, match="rows of 260 numbers"):
        graph.features(observations[:, 1:])
    with pytest.raises(ArgumentError, match="unscaled"):
        graph.features(observations / 2)
    with pytest.raises(ArgumentError, match=r"'space': \(51, 3\)"):
        graph.logits({"space": np.zeros((2, 51, 2)), "global": np.zeros((2, 1, 1))})
    with pytest.raises(ArgumentError, match="'global'"):
        graph.logits({"space": np.zeros((2, 51, 3))})
