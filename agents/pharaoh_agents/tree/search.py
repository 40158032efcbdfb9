"""`TreeSearch`: the loop that joins the compiled trees to the user's `evaluate`."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from pharaoh_agents.tree import simulation
from pharaoh_agents.tree.answers import read_answer, unusable
from pharaoh_agents.tree.records import Edge, Forest, Node, RootAction, Settings, Slot, Tree, Used
from pharaoh_agents.tree.result import SearchResult
from pharaoh_gym import ArgumentError, Batch, Game, View, checks
from pharaoh_gym.agent.base import check_is_game, check_turn
from pharaoh_gym.engine import Choices
from pharaoh_gym.native.structs import Array

MAX_BYTES = 8 * 2**30
"""The most memory that one `run` may be expected to take."""
_USUAL_LEGAL = 32  # The room that the pools have for each node at first. They grow if they must.
_SLOTS_PER_NODE = 2
_BYTES_PER_NODE = (
    Node.dtype.itemsize
    + _SLOTS_PER_NODE * Slot.dtype.itemsize
    + _USUAL_LEGAL * (np.float32().itemsize + Edge.dtype.itemsize)
)
_LEAST_CONSIDERED, _SIMULATIONS_PER_CONSIDERED = 16, 8

Evaluate = Callable[[NDArray[np.uint8], NDArray[np.bool_]], tuple[Any, Any]]


class _Parameters(checks.Schema):
    simulations: int = Field(ge=1, lt=2**31)
    method: Literal["puct", "gumbel"]
    explore: bool
    search_forced: bool
    discount: float = Field(gt=0, le=1)
    c_puct: float = Field(ge=0, le=1e6)
    dirichlet_alpha: float = Field(ge=1e-3, le=1e6)
    dirichlet_fraction: float = Field(ge=0, le=1)
    temperature: float = Field(ge=0, le=1e6)
    considered: int | None = Field(ge=1, lt=2**31)
    value_scale: float = Field(ge=0, le=1e6)


class TreeSearch:
    """Monte Carlo tree search in many games at once, guided by your `evaluate`. It is an agent too.

    Each simulation deals a world from the view of the seat to move, so no result depends on hidden
    cards or on the dice to come. Every seat in the tree plays for its own value.

    Args:
        game: The rules and options.
        evaluate: A function of `(observations, masks)` for a batch of leaves, each as its seat to
            move sees it. It returns `(logits, values)`, as arrays or CPU tensors. The logits are
            (leaves, actions), and those of illegal actions are ignored. The values are expected
            rewards: (leaves,) for the seat to move, or (leaves, players), counted from that seat.
        simulations: How many are run in each game. Each costs at most one evaluation, and the root
            costs one more.
        seed: Fixes the worlds and the noise. None draws a fresh one.
        method: "puct" is AlphaZero's rule. "gumbel" is sequential halving, whose policy is a
            better target when there are few simulations.
        explore: Whether to add noise at the root and draw the action, as self-play needs.
        search_forced: Whether to search a game that has only one legal action, for its value.
        discount: What a value is multiplied by for each decision that it lies ahead.
        c_puct: For "puct": how much the prior counts against the values found.
        dirichlet_alpha: For "puct" with `explore`: the concentration of the root's noise.
        dirichlet_fraction: For "puct" with `explore`: the noise's share of the root's prior.
        temperature: For "puct" with `explore`: the action is drawn in proportion to its visits to
            the power of 1 / `temperature`. At 0 it is the most visited.
        considered: For "gumbel": how many of the root's actions the halving starts with. By
            default it is 16, or an eighth of `simulations` if that is more.
        value_scale: For "gumbel": a unit of value is worth this many logits, times 50 plus the
            visits of the most visited action.

    Raises:
        ArgumentError: A parameter is out of range, or even one game would take over 8 GiB.
    """

    def __init__(
        self,
        game: Game,
        evaluate: Evaluate,
        simulations: int = 200,
        seed: int | None = None,
        *,
        method: Literal["puct", "gumbel"] = "puct",
        explore: bool = False,
        search_forced: bool = False,
        discount: float = 1.0,
        c_puct: float = 1.25,
        dirichlet_alpha: float = 0.3,
        dirichlet_fraction: float = 0.25,
        temperature: float = 1.0,
        considered: int | None = None,
        value_scale: float = 0.1,
    ) -> None:
        given = {
            name: value for name, value in locals().items() if name in _Parameters.model_fields
        }
        if not callable(evaluate):
            raise ArgumentError(
                f"evaluate must be a function of (observations, masks), not {evaluate!r:.80}."
            )
        self.game, self.evaluate = check_is_game(game), evaluate
        self.parameters = checks.parse(_Parameters, given, "TreeSearch parameter")
        self._check_size(1, 1)
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        """Start the search's random choices anew.

        Args:
            seed: Fixes them. None draws a fresh one.
        """
        self._seeds = np.random.default_rng(checks.seed_for("tree", checks.seed_bits(seed)))

    def run(self, batch: Batch, where: ArrayLike | None = None) -> SearchResult:
        """Search each game for its seat to move. The batch is only read.

        Args:
            batch: Games of this search's `game`.
            where: A boolean for each game, to search only some.

        Returns:
            The actions to play, and targets for the policy and the values.

        Raises:
            ArgumentError: The batch plays another game, the search would take over 8 GiB, or
                `evaluate` returned NaN or a wrong shape.
        """
        if not isinstance(batch, Batch) or batch.game != self.game:
            played = batch.game if isinstance(batch, Batch) else batch
            raise ArgumentError(f"This search needs a Batch of {self.game!r}, not {played!r:.200}.")
        size, num_legal = len(batch), batch.num_legal
        if where is not None:
            num_legal = num_legal * checks.flags(where, "where", size)
        searched = num_legal > (0 if self.parameters.search_forced else 1)
        self._check_size(size, int(searched.sum()))

        found, seed = SearchResult(batch, searched), int(self._seeds.integers(2**63))
        if len(forced := np.flatnonzero((num_legal == 1) & ~searched)):
            found.actions[forced] = batch.decisions(forced)[1].argmax(axis=1)
            found.policies[forced, found.actions[forced]] = 1
        if len(games := np.flatnonzero(searched)):
            roots = batch.states[games].view(np.uint8).reshape(len(games), -1)
            self._search(roots, games, seed, found)
        return found

    def act(self, view: View) -> int:
        """Choose a move in one game.

        Args:
            view: What the seat to move knows.

        Returns:
            A legal action.

        Raises:
            ArgumentError: The view is of another game, or its seat is not to move.
        """
        check_turn(view)
        return self.run(view.worlds(1, seed=0)).actions.item()

    def act_batch(
        self, observations: NDArray[np.uint8], masks: NDArray[np.bool_], worlds: Batch
    ) -> NDArray[np.int64]:
        """Choose a move in each of some games, as a playout and the arena ask.

        Args:
            observations: Not used.
            masks: Not used.
            worlds: For each game, one that its seat to move cannot tell from it.

        Returns:
            A legal action for each.
        """
        return self.run(worlds).actions

    def _search(self, roots: Array, games: Array, seed: int, found: SearchResult) -> None:
        game, rows, legal = self.game, np.arange(len(games)), np.empty(len(games), Choices.dtype)
        simulation.list_roots(game.engine, roots, legal)
        forest = self._new_forest(roots, max(1, legal["count"].max()))
        simulation.plant(forest, legal, games, seed)
        while len(rows):
            forest, rows = self._play_round(forest, rows, legal)
        simulation.conclude(forest, games, found.actions, found.policies, found.values)
        found._root_actions = forest.actions

    def _play_round(self, forest: Forest, rows: Array, legal: Array) -> tuple[Forest, Array]:
        """Evaluate a leaf of each tree in `rows`. Returns the rows that had one."""
        game = self.game
        # These are new in each round, so that `evaluate` may keep them.
        observations = np.empty((len(rows), game.observation_layout.size), np.uint8)
        masks = np.empty((len(rows), game.num_actions), np.bool_)
        leaves, actions = simulation.descend(game.engine, forest, rows, legal, observations, masks)
        if leaves:
            answer = self.evaluate(observations[:leaves], masks[:leaves])
            logits, values = read_answer(answer, game, leaves)
            forest = forest.with_room_for(actions)
            leaf = simulation.expand(forest, rows[:leaves], legal, logits, values)
            if leaf != simulation.ALL_SOUND:
                count, listed = legal[leaf]
                raise unusable(leaf, logits[leaf], values[leaf], listed[:count])
        return forest, rows[:leaves]

    def _new_forest(self, roots: Array, most_legal: int) -> Forest:
        most_nodes = self.parameters.simulations + 1
        room = len(roots) * most_nodes * _USUAL_LEGAL
        return Forest(
            settings=self._settings(),
            players=self.game.num_players,
            roots=roots,
            trees=np.zeros(len(roots), Tree.dtype),
            slots=np.zeros((len(roots), most_nodes * _SLOTS_PER_NODE), Slot.dtype),
            actions=np.zeros((len(roots), most_legal), RootAction.dtype),
            used=np.zeros(1, Used.dtype),
            nodes=np.empty(len(roots) * most_nodes, Node.dtype),
            logits=np.empty(room, np.float32),
            edges=np.empty(room, Edge.dtype),
        )

    def _settings(self) -> Array:
        chosen = self.parameters
        by_default = max(_LEAST_CONSIDERED, chosen.simulations // _SIMULATIONS_PER_CONSIDERED)
        derived = {
            "is_gumbel": chosen.method == "gumbel",
            "considered": chosen.considered or by_default,
        }
        values = dict(chosen) | derived
        return np.array(
            [tuple(values[name] for name in Settings.dtype.names or ())], Settings.dtype
        )

    def _check_size(self, games: int, searched: int) -> None:
        simulations, game = self.parameters.simulations, self.game
        # A mask and a logit for each action in a round, and its share of the policy in the result.
        leaf, result = game.observation_layout.size + 5 * game.num_actions, 4 * game.num_actions
        if (
            needed := searched * (simulations * _BYTES_PER_NODE + leaf) + games * result
        ) > MAX_BYTES:
            raise ArgumentError(
                f"{simulations:,} simulations in a batch of {games:,} would take about "
                f"{needed / 2**30:,.1f} GiB, and the limit is {MAX_BYTES // 2**30} GiB. "
                "Use fewer simulations, or a smaller batch."
            )
