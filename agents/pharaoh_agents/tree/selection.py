"""Which action a simulation takes, and which policy the finished search gives.

PUCT is AlphaZero's rule. Gumbel's is from Danihelka et al., "Policy improvement by planning with
Gumbel" (2022). A choice is an index among the node's legal actions.
"""

import math

import numpy as np

from pharaoh_agents.tree.records import Node, Settings
from pharaoh_gym.engine import MAX_CHOICES
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

TINY = 1e-30
"""The least prior and the least random draw, so that a logarithm is finite."""
_TIE_BREAK = 1e-4
_VISIT_OFFSET = 50  # The paper's c_visit.


class _Weights(Struct):
    by_choice: Array = field(np.float64, MAX_CHOICES)


@inline
def choose(settings: Settings, node: Node, edges: Array, actions: Array, is_root: bool) -> int:
    """The choice of the next simulation at `node`. `actions` are the root's."""
    if not settings.is_gumbel:
        return _choose_by_puct(settings, node, edges)
    if is_root:
        considered = min(settings.considered, len(edges))
        due = _visits_due(considered, settings.simulations, node.visits)
        return _best_with_visits(settings, node, edges, actions, due)
    return _choose_by_improved_policy(settings, node, edges)


@kernel
def write_edges(edges: Array, logits: Array) -> None:
    """Start a node's edges, with the softmax of its logits as their priors."""
    highest, total = logits[0], np.float32(0)
    for index in range(len(logits)):
        highest = max(highest, logits[index])
    for index in range(len(edges)):
        weight = math.exp(logits[index] - highest)
        edges[index].prior, edges[index].visits, edges[index].value = weight, 0, 0
        total += weight
    for index in range(len(edges)):
        edges[index].prior = max(edges[index].prior / total, TINY)


@kernel
def add_root_noise(settings: Settings, edges: Array, actions: Array, stream: Array) -> None:
    """Without `explore`, the noise is only enough to break ties at random."""
    for index in range(len(edges)):
        edges[index].prior *= 1 + _TIE_BREAK * chance.uniform(stream)
    if settings.is_gumbel:
        for index in range(len(edges)):
            divisor = _exponential(stream) if settings.explore else 1.0  # Its -log is Gumbel noise.
            actions[index].noisy_logit = math.log(edges[index].prior / divisor)
    elif settings.explore:
        draws, total = scratch(_Weights).by_choice, 0.0
        for index in range(len(edges)):
            draws[index] = _gamma(stream, settings.dirichlet_alpha) + TINY
            total += draws[index]
        for index in range(len(edges)):
            edge = edges[index]
            edge.prior += settings.dirichlet_fraction * (draws[index] / total - edge.prior)


@kernel
def conclude(settings: Settings, node: Node, edges: Array, actions: Array, stream: Array) -> int:
    """Write the root's policy target into `actions`, and give the choice to play."""
    if settings.is_gumbel:
        weights = scratch(_Weights).by_choice
        total = _weigh_improved_policy(settings, node, edges, weights)
        for index in range(len(edges)):
            actions[index].policy = weights[index] / total
        return _best_with_visits(settings, node, edges, actions, node.most_visits)
    temperature = settings.temperature if settings.explore else 0.0
    choice, best = 0, -math.inf
    for index in range(len(edges)):
        edge = edges[index]
        actions[index].policy = edge.visits / node.visits
        if edge.visits:
            if temperature:  # The best of these is a draw from visits ** (1 / temperature).
                merit = math.log(edge.visits) - temperature * math.log(_exponential(stream))
            else:
                merit = edge.visits + _TIE_BREAK * (edge.value + _TIE_BREAK * edge.prior)
            if merit > best:
                choice, best = index, merit
    return choice


# PUCT.


@inline
def _choose_by_puct(settings: Settings, node: Node, edges: Array) -> int:
    """An action that has no visit yet is taken to be worth what the node is."""
    untried, reach = node.mean_value, settings.c_puct * math.sqrt(node.visits + 1)
    choice, best = 0, -math.inf
    for index in range(len(edges)):
        edge = edges[index]
        merit = (edge.value if edge.visits else untried) + reach * edge.prior / (edge.visits + 1)
        if merit > best:
            choice, best = index, merit
    return choice


# Gumbel.


@inline
def _visits_due(considered: int, simulations: int, done: int) -> int:
    """Sequential halving: how many visits the action has that simulation number `done` takes."""
    phases, visits = max(1, math.ceil(math.log2(considered))), 0
    while True:
        each = max(1, simulations // (phases * considered))
        if done < each * considered:
            return visits + done // considered
        done -= each * considered
        visits += each
        considered = min(considered, max(2, considered // 2))


@inline
def _logits_per_value(settings: Settings, node: Node) -> float:
    return (_VISIT_OFFSET + node.most_visits) * settings.value_scale


@inline
def _best_with_visits(
    settings: Settings, node: Node, edges: Array, actions: Array, visits: int
) -> int:
    scale, choice, best = _logits_per_value(settings, node), 0, -math.inf
    for index in range(len(edges)):
        merit = actions[index].noisy_logit + scale * edges[index].value
        if (edges[index].visits == visits) & (merit > best):
            choice, best = index, merit
    return choice


@inline
def _weigh_improved_policy(settings: Settings, node: Node, edges: Array, weights: Array) -> float:
    """Write the exponential of each logit plus its scaled value, and return their sum.

    An action that has no visit yet gets the paper's mixed value.
    """
    tried, tried_prior, tried_value, highest = 0, 0.0, 0.0, -math.inf
    for index in range(len(edges)):
        edge = edges[index]
        if edge.visits:
            tried += 1
            tried_prior += edge.prior
            tried_value += np.float64(edge.prior) * edge.value
            highest = max(highest, edge.value)
    untried = (node.value + node.visits * tried_value / max(tried_prior, TINY)) / (node.visits + 1)
    if tried < len(edges):
        highest = max(highest, untried)
    scale, total = _logits_per_value(settings, node), 0.0
    untried_gain = math.exp(scale * (untried - highest))
    for index in range(len(edges)):
        edge = edges[index]
        gain = math.exp(scale * (edge.value - highest)) if edge.visits else untried_gain
        weights[index] = edge.prior * gain
        total += weights[index]
    return total


@inline
def _choose_by_improved_policy(settings: Settings, node: Node, edges: Array) -> int:
    """The action whose share of the visits is furthest below its share of the policy."""
    weights = scratch(_Weights).by_choice
    visits_per_weight = (node.visits + 1) / _weigh_improved_policy(settings, node, edges, weights)
    choice, best = 0, -math.inf
    for index in range(len(edges)):
        merit = weights[index] * visits_per_weight - edges[index].visits
        if merit > best:
            choice, best = index, merit
    return choice


# Noise.


@inline
def _exponential(stream: Array) -> float:
    return -math.log(chance.uniform(stream) + TINY)


@kernel
def _gamma(stream: Array, shape: float) -> float:
    """Marsaglia and Tsang's method for `shape` + 1, scaled down to `shape`."""
    mode = shape + 2 / 3
    while True:
        normal = math.sqrt(2 * _exponential(stream)) * math.cos(
            2 * math.pi * chance.uniform(stream)
        )
        cube = (1 + normal / math.sqrt(9 * mode)) ** 3
        if cube > 0 and _exponential(stream) > mode * (cube - 1 - math.log(cube)) - normal**2 / 2:
            return mode * cube * math.exp(-_exponential(stream) / shape)
