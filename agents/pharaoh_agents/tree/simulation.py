"""One round of a search, in compiled code: down to a leaf in every game, and back up again."""

import math

import numpy as np

from pharaoh_agents.tree import selection
from pharaoh_agents.tree.records import FREE, NO_EDGES, NO_NODE, Forest, Node
from pharaoh_gym import engine
from pharaoh_gym.engine import BY_CHANCE, MAX_SEATS, AnyPosition, Choices, Engine, Header
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import entry, inline
from pharaoh_gym.native.structs import (
    CACHE_LINE,
    Array,
    Bytes,
    Struct,
    address_of,
    array_at,
    field,
    prefetch,
    scratch,
    struct_at,
)

ALL_SOUND = -1
_LOWEST_LOGIT = np.float32(-1e30)  # In place of -inf, since two of those have no difference.
_WORD_BYTES = 8
_MOST_FETCHED = 2048  # Bytes of one array.


class _Values(Struct):
    by_seat: Array = field(np.float64, MAX_SEATS)


@entry
def list_roots(engines: Array, roots: Array, legal: Array) -> None:
    """Write each root's `Choices`."""
    for row in range(len(roots)):
        engine.list_legal(engines[0], engine.header(roots[row]), legal[row])


@entry
def plant(forest: Forest, legal: Array, games: Array, seed: int) -> None:
    """Start each tree, with a stream that depends on the seed and its game's place alone."""
    for row in range(len(games)):
        tree = forest.trees[row]
        tree.stream[0], tree.root = chance.derive(seed, games[row]), NO_NODE
        tree.num_legal = legal[row].count
        for choice in range(tree.num_legal):
            forest.actions[row, choice].action = legal[row].actions[choice]


@entry
def descend(
    engines: Array, forest: Forest, rows: Array, legal: Array, observations: Array, masks: Array
) -> tuple[int, int]:
    """Find the next leaf of each tree in `rows`, and keep in `rows` only the trees that have one.

    The other three arrays get a row for each leaf. Returns how many leaves there are, and how many
    legal actions they have together.
    """
    leaves, actions = 0, 0
    for index in range(len(rows)):
        row = rows[index]
        _fetch_ahead(forest, rows[min(index + 1, len(rows) - 1)])
        while forest.trees[row].simulations < forest.settings[0].simulations:
            if _simulate(engines[0], forest, row, legal[leaves], observations[leaves]):
                engine.write_mask(legal[leaves], masks[leaves])
                rows[leaves] = row
                leaves, actions = leaves + 1, actions + legal[leaves].count
                break
    return leaves, actions


@inline
def _fetch_ahead(forest: Forest, row: int) -> None:
    """`evaluate` has had the cache since this tree's last turn."""
    tree = forest.trees[row]
    _fetch(forest.slots[row])
    if tree.root != NO_NODE:
        root = forest.nodes[tree.root]
        _fetch(forest.actions[row, : root.num_legal])
        _fetch(forest.edges[max(root.first_edge, 0) :][: root.num_legal])


@inline
def _fetch(array: Array) -> None:
    if array.nbytes <= _MOST_FETCHED:
        for offset in range(0, array.nbytes, CACHE_LINE):
            prefetch(array.ctypes.data + offset)


@inline
def _simulate(rules: Engine, forest: Forest, row: int, legal: Choices, observation: Bytes) -> bool:
    """Play down in a fresh world. Whether that led to a new node, and not to the game's end."""
    tree, nodes, actions = forest.trees[row], forest.nodes, forest.actions[row]
    world = struct_at(Header, address_of(scratch(AnyPosition)))
    engine.copy_game(rules, world, engine.header(forest.roots[row]))
    engine.resample(rules, world, world.to_move, chance.draw(tree.stream))  # It conceals first.

    parent, line = tree.root, 0
    if tree.root != NO_NODE:
        tree.first_choice = _choose(forest, row, nodes[tree.root], True)
        line = _play(rules, world, actions[tree.first_choice].action, line)
    engine.list_legal(rules, world, legal)
    while legal.count:
        choice = 0
        if legal.count > 1:
            engine.observe(rules, world, world.to_move, observation)
            key, unused = _key(line, world.to_move, observation), forest.used[0].nodes
            place = _find_or_add(forest, row, key, legal.count)
            node = nodes[place]
            node.parent = parent
            if place == unused:
                node.seat, tree.leaf = world.to_move, place
                return True
            choice, parent = _choose(forest, row, node, False), place
        line = _play(rules, world, legal.actions[choice], line)
        engine.list_legal(rules, world, legal)

    values = scratch(_Values).by_seat[: rules.players]
    for seat in range(rules.players):
        values[seat] = engine.reward(world, rules.players, seat)
    _back_up(forest, row, parent, values)
    return False


@inline
def _play(rules: Engine, world: Header, action: int, line: int) -> int:
    """Make the move. `line` is a hash of the actions before it, and the result includes it."""
    engine.play(rules, world, action, BY_CHANCE)
    return chance.derive(line, action)


@inline
def _choose(forest: Forest, row: int, node: Node, is_root: bool) -> int:
    settings, actions, is_new = forest.settings[0], forest.actions[row], node.first_edge == NO_EDGES
    if is_new:
        node.first_edge = forest.used[0].edges
        forest.used[0].edges += node.num_legal
    edges = forest.edges[node.first_edge : node.first_edge + node.num_legal]
    if is_new:
        selection.write_edges(edges, forest.logits[node.first_logit :][: node.num_legal])
        if is_root:
            selection.add_root_noise(settings, edges, actions, forest.trees[row].stream)
    node.choice = selection.choose(settings, node, edges, actions, is_root)
    return node.choice


@inline
def _key(line: int, seat: int, observation: Bytes) -> int:
    """A hash of the actions so far and of what the seat to move sees."""
    words = array_at(np.int64, observation.ctypes.data, len(observation) // _WORD_BYTES)
    rest = seat
    for index in range(len(words) * _WORD_BYTES, len(observation)):
        rest = rest << 8 | observation[index]
    key = chance.derive(line, rest)
    for index in range(len(words)):
        key ^= chance.derive(words[index], index)
    return key


@inline
def _find_or_add(forest: Forest, row: int, key: int, num_legal: int) -> int:
    """The node's place in its pool. Even if two keys collide, its edges fit the legal actions."""
    slots, tag = forest.slots[row], key >> 32 | 1
    at = (key & 0x7FFFFFFF) * len(slots) >> 31
    while slots[at].tag != FREE:
        node = forest.nodes[slots[at].node]
        if slots[at].tag == tag and node.key == key and node.num_legal == num_legal:
            return slots[at].node
        at = at + 1 if at + 1 < len(slots) else 0
    place = forest.used[0].nodes
    forest.used[0].nodes += 1
    slots[at].tag, slots[at].node = tag, place
    node = forest.nodes[place]
    node.key, node.num_legal, node.visits, node.most_visits = key, num_legal, 0, 0
    return place


@entry
def expand(forest: Forest, rows: Array, legal: Array, logits: Array, values: Array) -> int:
    """Keep what `evaluate` said of the leaves, and back their values up.

    Returns `ALL_SOUND`, or else the first leaf that has a logit or a value which cannot be used.
    """
    players, used, by_seat = forest.players, forest.used[0], scratch(_Values).by_seat
    for index in range(len(rows)):
        row, actions = rows[index], legal[index].actions
        tree = forest.trees[row]
        leaf = forest.nodes[tree.leaf]
        leaf.value = leaf.mean_value = values[index, 0]
        leaf.first_logit, leaf.first_edge = used.logits, NO_EDGES
        given, kept, is_sound = logits[index], forest.logits[used.logits :], True
        used.logits += leaf.num_legal
        for choice in range(leaf.num_legal):
            logit = given[actions[choice]]
            kept[choice] = max(logit, _LOWEST_LOGIT)
            is_sound &= logit < math.inf
        for steps in range(players):
            # Rewards sum to zero, so without values of their own the others share the opposite.
            value = values[index, steps] if steps < values.shape[1] else leaf.value / (1 - players)
            seat = engine.seat_after(leaf.seat, steps, players)
            by_seat[seat] = forest.settings[0].discount * value
            is_sound &= math.isfinite(value)
        if not is_sound:
            return index
        if tree.root == NO_NODE and tree.num_legal > 1:
            tree.root = tree.leaf
        else:
            _back_up(forest, row, leaf.parent, by_seat[:players])
    return ALL_SOUND


@inline
def _back_up(forest: Forest, row: int, place: int, values: Array) -> None:
    """Credit `values`, by absolute seat, to the choice at `place` and to each one before it."""
    tree, weight = forest.trees[row], 1.0
    while place != NO_NODE:
        node = forest.nodes[place]
        edge, value = forest.edges[node.first_edge + node.choice], weight * values[node.seat]
        edge.visits += 1
        edge.value += (value - edge.value) / edge.visits
        node.visits += 1
        node.most_visits = max(node.most_visits, edge.visits)
        node.mean_value += (value - node.mean_value) / (node.visits + 1)
        place = node.parent
        if place != NO_NODE:
            weight *= forest.settings[0].discount
    first = forest.actions[row, tree.first_choice]
    first.visits += 1
    for seat in range(len(values)):
        first.values[seat] += (weight * values[seat] - first.values[seat]) / first.visits
    tree.simulations += 1


@entry
def conclude(forest: Forest, games: Array, chosen: Array, policies: Array, values: Array) -> None:
    """Write each tree's action, policy and values into its game's row."""
    for row in range(len(games)):
        game, tree, actions = games[row], forest.trees[row], forest.actions[row]
        choice, actions[0].policy = 0, 1
        if tree.root != NO_NODE:
            root = forest.nodes[tree.root]
            edges = forest.edges[root.first_edge : root.first_edge + root.num_legal]
            choice = selection.conclude(forest.settings[0], root, edges, actions, tree.stream)
        chosen[game] = actions[choice].action
        for choice in range(tree.num_legal):
            policies[game, actions[choice].action] = actions[choice].policy
        mover = engine.header(forest.roots[row]).to_move
        for steps in range(forest.players):
            seat = engine.seat_after(mover, steps, forest.players)
            values[game, steps] = _policy_value(actions[: tree.num_legal], seat)


@inline
def _policy_value(actions: Array, seat: int) -> float:
    """The seat's value under the policy, as far as the search has tried its actions."""
    total, covered = 0.0, 0.0
    for choice in range(len(actions)):
        if actions[choice].visits:
            weight = actions[choice].policy + selection.TINY
            total += weight * actions[choice].values[seat]
            covered += weight
    return total / covered
