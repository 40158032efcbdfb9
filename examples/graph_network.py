"""A graph network on shuffled Catan. It imitates `heuristic`, and then plays a map it never saw."""

import functools
import time

import numpy as np
import torch
from torch import Tensor, nn

import pharaoh_gym
from pharaoh_gym import Game, Graph

HIDDEN = {"hex": 32, "corner": 32, "side": 16, "global": 128}
LAYERS, MINIBATCH = 3, 128

LONG_ISLAND = {
    "name": "long island",
    "robber": "E3",
    "grid": """
        sea sea     sea     sea      sea     sea      sea     sea      sea
        sea wood:5  ore:10  wool:8   brick:3 grain:9  wood:11 sea      sea
        sea wool:9  grain:6 brick:11 desert  ore:4    wool:5  wood:8   sea
        sea brick:4 wood:12 grain:10 ore:6   wool:2   grain:3 brick:10 sea
        sea sea     grain:8 wool:3   wood:9  ore:5    sea     sea      sea
        sea sea     sea     sea      sea     sea      sea     sea      sea
    """,
    "harbours": [
        {"hex": "B2", "side": "NW", "trade": "any"},
        {"hex": "D2", "side": "NE", "trade": "ore"},
        {"hex": "G2", "side": "NW", "trade": "wool"},
        {"hex": "H3", "side": "E", "trade": "any"},
        {"hex": "H4", "side": "SE", "trade": "grain"},
        {"hex": "E5", "side": "SE", "trade": "brick"},
        {"hex": "C5", "side": "SW", "trade": "any"},
        {"hex": "B3", "side": "W", "trade": "wood"},
    ],
}


@functools.cache
def averaging_matrices(graph: Graph) -> dict[tuple[str, str], Tensor]:
    """By source and target kind, the matrix that averages over each target node's neighbours."""
    matrices = {}
    for (source, _, target), (starts, ends) in graph.edges.items():
        joined = torch.zeros(graph.nodes[target], graph.nodes[source])
        joined[ends, starts] = 1
        matrices[source, target] = joined / joined.sum(dim=1, keepdim=True).clamp(min=1)
    return matrices


class Layer(nn.Module):
    """Each kind of node in turn hears from its neighbours."""

    def __init__(self, graph: Graph) -> None:
        super().__init__()
        self.own = nn.ModuleDict({kind: nn.Linear(size, size) for kind, size in HIDDEN.items()})
        self.messages = nn.ModuleDict(
            {f"{a} {b}": nn.Linear(HIDDEN[a], HIDDEN[b], bias=False) for a, _, b in graph.edges}
        )

    def forward(self, graph: Graph, nodes: dict[str, Tensor]) -> dict[str, Tensor]:
        nodes, matrices = dict(nodes), averaging_matrices(graph)
        for kind in nodes:
            heard = self.own[kind](nodes[kind])
            for source in (source for source, target in matrices if target == kind):
                message = self.messages[f"{source} {kind}"]
                if source == "global":  # It says the same to every node.
                    heard = heard + message(nodes[source])
                else:
                    heard = heard + message(
                        torch.tensordot(matrices[source, kind], nodes[source], 1)
                    )
            nodes[kind] = nodes[kind] + heard.relu()
        return nodes


class Network(nn.Module):
    """Its weights depend only on the graph's widths, which are the same on every map."""

    def __init__(self, graph: Graph) -> None:
        super().__init__()
        self.standardize = nn.BatchNorm1d(graph.widths["global"], eps=1e-3, affine=False)
        self.embed = nn.ModuleDict({k: nn.Linear(graph.widths[k], HIDDEN[k]) for k in HIDDEN})
        self.layers = nn.ModuleList(Layer(graph) for _ in range(LAYERS))
        self.score = nn.ModuleDict({k: nn.Linear(HIDDEN[k], graph.score_widths[k]) for k in HIDDEN})

    def forward(self, graph: Graph, observations: np.ndarray, masks: np.ndarray) -> Tensor:
        features = {kind: torch.as_tensor(x) for kind, x in graph.features(observations).items()}
        features["global"] = self.standardize(features["global"].mT).mT
        # With the nodes on the first axis, one matrix product averages in all the games.
        nodes = {kind: self.embed[kind](x.transpose(0, 1)) for kind, x in features.items()}
        for layer in self.layers:
            nodes = layer(graph, nodes)
        logits = graph.logits({k: self.score[k](x).transpose(0, 1) for k, x in nodes.items()})
        return logits.masked_fill(~torch.as_tensor(masks), -1e4)


def demonstrations(game: Game, games: int, seed: int) -> list[np.ndarray]:
    """Observations, masks and `heuristic`'s actions, from games in which a few moves are random."""
    batch, rng = game.new_batch(games, seed, autoreset=False), np.random.default_rng(seed)
    teacher, rows = pharaoh_gym.load_agent("heuristic", game), []
    while not batch.is_over.all():
        actions, choosing = batch.agent_actions(teacher), np.flatnonzero(batch.num_legal > 1)
        rows.append((*batch.decisions(choosing), actions[choosing]))
        batch.step(np.where(rng.random(games) < 0.05, batch.random_actions(), actions))
    return [np.concatenate(column) for column in zip(*rows, strict=True)]


def win_share(network: Network, game: Game, games: int) -> float:
    """Against three `weighted`, from each seat in turn."""

    @torch.no_grad()
    def agent(observations: np.ndarray, masks: np.ndarray) -> Tensor:
        return network.eval()(game.graph, observations, masks).argmax(dim=1)

    wins = []
    for seat in range(4):
        agents = [agent if each == seat else "weighted" for each in range(4)]
        wins.append(game.new_batch(games // 4, seed=10**6 + seat).playout(agents)[:, seat] > 0)
    return np.mean(wins)


def train(game: Game, rounds: int, games: int = 50, test_games: int = 100) -> Network:
    torch.manual_seed(1)
    network = Network(game.graph)
    optimizer = torch.optim.Adam(network.parameters(), 3e-3, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, rounds)
    for done in range(1, rounds + 1):
        observations, masks, actions = demonstrations(game, games, seed=done)
        order = torch.randperm(len(actions)).numpy()
        for rows in np.array_split(order, len(order) // MINIBATCH):
            logits = network.train()(game.graph, observations[rows], masks[rows])
            optimizer.zero_grad()
            nn.functional.cross_entropy(logits, torch.as_tensor(actions[rows])).backward()
            optimizer.step()
        schedule.step()
        share = win_share(network, game, test_games)
        print(f"Round {done}, {time.process_time():.0f} s: won {share:.0%}", flush=True)
    return network


if __name__ == "__main__":
    torch.set_num_threads(1)
    catan = pharaoh_gym.load("catan", max_offers=0)
    trained = train(catan, rounds=6)
    unseen = pharaoh_gym.load("catan", max_offers=0, map=LONG_ISLAND)
    print(f"On new deals of the island it won {win_share(trained, catan, 400):.1%}.")
    print(f"On a map that it never saw it won {win_share(trained, unseen, 400):.1%}.")
