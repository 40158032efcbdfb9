"""One round of a search, in compiled code: down to a leaf in every game, and back up again.

`trees`, `nodes` and `actions` have a row for each game. `edges` is one pool for all of them.
"""

import math

import numpy as np

from pharaoh_agents.tree import selection
from pharaoh_agents.tree.records import FREE, NO_NODE, Settings, Tree
from pharaoh_gym import engine
from pharaoh_gym.engine import BY_CHANCE, MAX_SEATS, AnyPosition, Choices, Engine, Header
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import entry, inline, kernel
from pharaoh_gym.native.structs import (
    Array,
    Bytes,
    Struct,
    address_of,
    array_at,
    field,
    scratch,
    struct_at,
)

_WORD_BYTES = 8


class _Values(Struct):
    by_seat: Array = field(np.float64, MAX_SEATS)


@entry
def plant(engines: Array, roots: Array, trees: Array, games: Array, seed: int) -> int:
    """Seed each tree by its game's place in the batch. Returns the most legal actions of a root."""
    most_legal, legal = 1, scratch(Choices)
    for row in range(len(trees)):
        trees[row].stream[0] = chance.derive(seed, games[row])
        trees[row].root = NO_NODE
        engine.list_legal(engines[0], engine.header(roots[row]), legal)
        most_legal = max(most_legal, legal.count)
    return most_legal


@entry
def descend(
    engines: Array,
    settings: Array,
    roots: Array,
    trees: Array,
    nodes: Array,
    edges: Array,
    actions: Array,
    rows: Array,
    observations: Array,
    masks: Array,
    wanted: Array,
) -> tuple[int, int]:
    """Find the next leaf of each tree in `rows`, and keep in `rows` only the trees that have one.

    The leaves go into `observations` and `masks`. `wanted` gets the places of their legal actions
    in the flattened masks. Returns how many leaves there are, and how many such places.
    """
    leaves, places, legal = 0, 0, scratch(Choices)
    for index in range(len(rows)):
        row = rows[index]
        root, tree = engine.header(roots[row]), trees[row]
        while tree.simulations < settings[0].simulations:
            parts = nodes[row], edges, actions[row]
            if _simulate(engines[0], settings[0], root, tree, *parts, legal, observations[leaves]):
                engine.write_mask(legal, masks[leaves])
                for choice in range(legal.count):
                    wanted[places + choice] = leaves * masks.shape[1] + legal.actions[choice]
                rows[leaves] = row
                leaves, places = leaves + 1, places + legal.count
                break
    return leaves, places


@kernel
def _simulate(
    rules: Engine,
    settings: Settings,
    root: Header,
    tree: Tree,
    nodes: Array,
    edges: Array,
    actions: Array,
    legal: Choices,
    observation: Bytes,
) -> bool:
    """Play down in a fresh world. Whether that led to a new node, and not to the game's end."""
    world = struct_at(Header, address_of(scratch(AnyPosition)))
    _deal(rules, root, world, legal, tree.stream)
    has_choice_at_root, parent, line = legal.count > 1, NO_NODE, 0
    while legal.count:
        choice = 0
        if legal.count > 1:
            is_root = has_choice_at_root and parent == NO_NODE
            place = tree.root
            if place == NO_NODE or not is_root:
                engine.observe(rules, world, world.to_move, observation)
                key = _key(line, world.to_move, observation, legal)
                place = _find(nodes, key, legal.count)
                nodes[place].parent = parent
                if nodes[place].key == FREE:
                    leaf, tree.leaf = nodes[place], place
                    leaf.key, leaf.num_legal, leaf.seat = key, legal.count, world.to_move
                    if is_root:
                        tree.root = place
                    return True
            node = nodes[place]
            own = edges[node.first_edge : node.first_edge + node.num_legal]
            choice = selection.choose(settings, node, own, actions, is_root)
            node.choice, parent = choice, place
            if is_root:
                tree.first_choice = choice
        line = chance.derive(line, legal.actions[choice])
        engine.play(rules, world, legal.actions[choice], BY_CHANCE)
        engine.list_legal(rules, world, legal)
    values = scratch(_Values).by_seat
    for seat in range(rules.players):
        values[seat] = engine.reward(world, rules.players, seat)
    _back_up(settings, tree, nodes, edges, actions, parent, values[: rules.players])
    return False


@inline
def _deal(rules: Engine, root: Header, world: Header, legal: Choices, stream: Array) -> None:
    """`resample` conceals before it deals, so nothing hidden in `root` reaches the search."""
    engine.copy_game(rules, world, root)
    engine.resample(rules, world, world.to_move, chance.draw(stream))
    engine.list_legal(rules, world, legal)


@inline
def _key(line: int, seat: int, observation: Bytes, legal: Choices) -> int:
    """A hash of the actions so far and of what the seat to move knows. It is never `FREE`."""
    key = chance.derive(line, seat)
    for choice in range(legal.count):
        key ^= chance.derive(line, MAX_SEATS + legal.actions[choice])
    words = array_at(np.int64, observation.ctypes.data, len(observation) // _WORD_BYTES)
    for index in range(len(words)):
        key ^= chance.derive(words[index], index)
    for index in range(len(words) * _WORD_BYTES, len(observation)):
        key ^= chance.derive(observation[index], index)
    return key | 1


@inline
def _find(nodes: Array, key: int, num_legal: int) -> int:
    """The place of the node, or else a free one. Even if two keys collide, the edges fit."""
    place = ((key >> 33) & 0x7FFFFFFF) * len(nodes) >> 31
    while nodes[place].key != FREE:
        if nodes[place].key == key and nodes[place].num_legal == num_legal:
            break
        place = place + 1 if place + 1 < len(nodes) else 0
    return place


@entry
def expand(
    settings: Array,
    trees: Array,
    nodes: Array,
    edges: Array,
    actions: Array,
    rows: Array,
    first_edge: int,
    logits: Array,
    values: Array,
) -> None:
    """Give the leaves their edges from `first_edge` on, and back their values up.

    `logits` has those of the legal actions, leaf after leaf. `values` counts seats from the mover.
    """
    players, used, by_seat = values.shape[1], 0, scratch(_Values).by_seat
    for index in range(len(rows)):
        row = rows[index]
        tree = trees[row]
        leaf = nodes[row, tree.leaf]
        leaf.first_edge, leaf.value = first_edge + used, values[index, 0]
        own = edges[leaf.first_edge : leaf.first_edge + leaf.num_legal]
        _write_priors(own, logits[used : used + leaf.num_legal])
        used += leaf.num_legal
        if tree.leaf == tree.root:
            selection.add_root_noise(settings[0], own, actions[row], tree.stream)
            continue
        for steps in range(players):
            seat = engine.seat_after(leaf.seat, steps, players)
            by_seat[seat] = settings[0].discount * values[index, steps]
        _back_up(settings[0], tree, nodes[row], edges, actions[row], leaf.parent, by_seat[:players])


@inline
def _write_priors(edges: Array, logits: Array) -> None:
    highest, total = logits[0], np.float32(0)
    for index in range(len(logits)):
        highest = max(highest, logits[index])
    for index in range(len(edges)):
        # Equal logits are common, and two that are both -inf have no difference.
        weight = np.float32(1) if logits[index] == highest else math.exp(logits[index] - highest)
        edges[index].prior, edges[index].visits, edges[index].value = weight, 0, 0
        total += weight
    for index in range(len(edges)):
        edges[index].prior = max(edges[index].prior / total, selection.TINY)


@kernel
def _back_up(
    settings: Settings,
    tree: Tree,
    nodes: Array,
    edges: Array,
    actions: Array,
    place: int,
    values: Array,
) -> None:
    """Credit `values`, by absolute seat, to the choice at `place` and to each one before it."""
    weight = 1.0
    while place != NO_NODE:
        node = nodes[place]
        edge = edges[node.first_edge + node.choice]
        node.visits += 1
        edge.visits += 1
        edge.value += (weight * values[node.seat] - edge.value) / edge.visits
        place = node.parent
        if place != NO_NODE:
            weight *= settings.discount
    first = actions[tree.first_choice]
    first.visits += 1
    for seat in range(len(values)):
        first.values[seat] += weight * values[seat]
    tree.simulations += 1


@entry
def report(
    engines: Array,
    settings: Array,
    roots: Array,
    trees: Array,
    nodes: Array,
    edges: Array,
    actions: Array,
    games: Array,
    found: tuple[Array, Array, Array, Array, Array],
) -> None:
    """Write each tree's result into its game's row of `found`, the arrays of a `SearchResult`."""
    chosen, policies, values, visits, action_values = found
    legal, policy, players = scratch(Choices), scratch(selection.Policy), values.shape[1]
    world = struct_at(Header, address_of(scratch(AnyPosition)))
    for row in range(len(trees)):
        game, tree = games[row], trees[row]
        _deal(engines[0], engine.header(roots[row]), world, legal, tree.stream)
        choice, policy.shares[0] = 0, 1.0
        if tree.root != NO_NODE:
            node = nodes[row, tree.root]
            own = edges[node.first_edge : node.first_edge + node.num_legal]
            choice = selection.conclude(settings[0], node, own, actions[row], tree.stream, policy)
        chosen[game] = legal.actions[choice]
        engine.fill(values[game], 0)
        covered = 0.0
        for index in range(legal.count):
            action, tried = legal.actions[index], actions[row, index]
            policies[game, action], visits[game, action] = policy.shares[index], tried.visits
            if tried.visits:
                action_values[game, action] = tried.values[world.to_move] / tried.visits
                weight = policy.shares[index] + selection.TINY
                covered += weight
                for steps in range(players):
                    total = tried.values[engine.seat_after(world.to_move, steps, players)]
                    values[game, steps] += weight * total / tried.visits
        for steps in range(players):
            values[game, steps] /= covered
