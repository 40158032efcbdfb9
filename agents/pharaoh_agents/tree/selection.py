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


class Policy(Struct):
    shares: Array = field(np.float64, MAX_CHOICES)


@inline
def choose(settings: Settings, node: Node, edges: Array, actions: Array, is_root: bool) -> int:
    """The choice of the next simulation at `node`. `actions` are the root's."""
    if not settings.is_gumbel:
        return _choose_by_puct(settings, node, edges)
    if is_root:
        considered = min(settings.considered, len(edges))
        due = _visits_due(considered, settings.simulations, node.visits)
        return _best_with_visits(settings, edges, actions, due)
    return _choose_by_improved_policy(settings, node, edges)


@kernel
def add_root_noise(settings: Settings, edges: Array, actions: Array, stream: Array) -> None:
    """Without `explore`, the noise is only enough to break ties at random."""
    for index in range(len(edges)):
        noise = _gumbel(stream) * (1.0 if settings.explore and settings.is_gumbel else _TIE_BREAK)
        actions[index].noisy_logit = math.log(edges[index].prior) + noise
    if settings.is_gumbel:
        return
    fraction = settings.dirichlet_fraction if settings.explore else _TIE_BREAK
    draws, total = scratch(Policy).shares, 0.0
    for index in range(len(edges)):
        draws[index] = _gamma(stream, settings.dirichlet_alpha) + TINY
        total += draws[index]
    for index in range(len(edges)):
        edges[index].prior += fraction * (draws[index] / total - edges[index].prior)


@kernel
def conclude(
    settings: Settings, node: Node, edges: Array, actions: Array, stream: Array, policy: Policy
) -> int:
    """Write the root's policy target, and give the choice to play."""
    if settings.is_gumbel:
        _write_improved_policy(settings, node, edges, policy)
        return _best_with_visits(settings, edges, actions, _most_visits(edges))
    temperature = settings.temperature if settings.explore else 0.0
    choice, best = 0, -math.inf
    for index in range(len(edges)):
        edge = edges[index]
        policy.shares[index] = edge.visits / node.visits
        if edge.visits:
            if temperature:  # The best of these is a draw from visits ** (1 / temperature).
                merit = math.log(edge.visits) + temperature * _gumbel(stream)
            else:
                merit = edge.visits + _TIE_BREAK * (edge.value + edge.prior)
            if merit > best:
                choice, best = index, merit
    return choice


# PUCT.


@inline
def _choose_by_puct(settings: Settings, node: Node, edges: Array) -> int:
    """An action that has no visit yet is taken to be worth what the node is."""
    total = node.value
    for index in range(len(edges)):
        total += edges[index].visits * edges[index].value
    untried, reach = total / (node.visits + 1), settings.c_puct * math.sqrt(node.visits + 1)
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
def _most_visits(edges: Array) -> int:
    most = 0
    for index in range(len(edges)):
        most = max(most, edges[index].visits)
    return most


@inline
def _logits_per_value(settings: Settings, edges: Array) -> float:
    return (_VISIT_OFFSET + _most_visits(edges)) * settings.value_scale


@kernel
def _best_with_visits(settings: Settings, edges: Array, actions: Array, visits: int) -> int:
    scale, choice, best = _logits_per_value(settings, edges), 0, -math.inf
    for index in range(len(edges)):
        merit = actions[index].noisy_logit + scale * edges[index].value
        if edges[index].visits == visits and merit > best:
            choice, best = index, merit
    return choice


@kernel
def _write_improved_policy(settings: Settings, node: Node, edges: Array, policy: Policy) -> None:
    """The softmax of logit plus scaled value. Untried actions get the paper's mixed value."""
    tried_prior, tried_value = 0.0, 0.0
    for index in range(len(edges)):
        weight = np.float64(edges[index].prior if edges[index].visits else 0)
        tried_prior += weight
        tried_value += weight * edges[index].value
    untried = (node.value + node.visits * tried_value / max(tried_prior, TINY)) / (node.visits + 1)
    highest = -math.inf
    for index in range(len(edges)):
        highest = max(highest, edges[index].value if edges[index].visits else untried)
    scale, total = _logits_per_value(settings, edges), 0.0
    untried_gain = math.exp(scale * (untried - highest))
    for index in range(len(edges)):
        edge = edges[index]
        gain = math.exp(scale * (edge.value - highest)) if edge.visits else untried_gain
        policy.shares[index] = edge.prior * gain
        total += policy.shares[index]
    for index in range(len(edges)):
        policy.shares[index] /= total


@inline
def _choose_by_improved_policy(settings: Settings, node: Node, edges: Array) -> int:
    """The action whose share of the visits is furthest below its share of the policy."""
    policy = scratch(Policy)
    _write_improved_policy(settings, node, edges, policy)
    choice, best = 0, -math.inf
    for index in range(len(edges)):
        merit = policy.shares[index] * (node.visits + 1) - edges[index].visits
        if merit > best:
            choice, best = index, merit
    return choice


# Noise.


@inline
def _exponential(stream: Array) -> float:
    return -math.log(chance.uniform(stream) + TINY)


@inline
def _gumbel(stream: Array) -> float:
    return -math.log(_exponential(stream))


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
