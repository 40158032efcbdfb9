"""`alphabeta`: fastcatan's port of Catanatron's AlphaBeta, as an agent in our Catan."""

from typing import Any

import numpy as np

from catan_env import Phase
from cheops_env.components import KIND_NAMES, Card
from pharaoh_agents.catan.peer import First, PeerGame, require_peer
from pharaoh_agents.catan.translation import KINDS, Translator, takes
from pharaoh_gym import Game, State, View, checks
from pharaoh_gym.agent import NamedAgent

_DECLINING = {Phase.ANSWER: "reject", Phase.DRAFT: "cancel", Phase.DEAL: "cancel"}


class AlphaBeta(NamedAgent):
    """`alphabeta`: it searches two moves deep in a world dealt from its view, and never trades.

    Args:
        game: Catan for four players, on the island and under the printed rules.
        seed: Fixes the worlds that it deals. None draws a fresh one.
        **parameters: It has none.

    Raises:
        ArgumentError: If fastcatan cannot play this game.
        MissingExtraError: If the `peers` extra is not installed.
    """

    def __init__(self, game: Game, seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        self._translator = Translator(game)
        require_peer()

    def act(self, view: View) -> int:
        """Choose a move.

        Args:
            view: What the seat to move knows.

        Returns:
            A legal action.
        """
        self.check_turn(view)
        legal, phase = view.legal_actions(), Phase(view.fields["phase"])
        if len(legal) == 1:
            return legal[0]
        if phase in _DECLINING:
            return view.action(_DECLINING[phase])
        # One world serves a whole turn, so each step of a `plenty` is asked the same question.
        moment = int(self._stream[0]), int(view.fields["turns"]), view.seat
        world = view.resample(checks.seed_for("alphabeta", *moment))
        if phase is Phase.PLENTY:
            return self._take(view, world)
        peer, ours = PeerGame(), self._translator.actions[view.seat]
        peer.load(self._translator.their_record(world))
        allowed = peer.mask & view.mask[ours]
        return int(ours[peer.alphabeta(peer.mask & ~allowed)]) if allowed.any() else legal[0]

    def _take(self, view: View, world: State) -> int:
        """It chooses both cards with the `plenty`, so go back to before that was played."""
        record, is_second = self._translator.their_record(world), view.fields["remaining"] == 1
        record["cards"][view.seat, Card.PLENTY] += 1
        record["card_counts"][view.seat] += 1
        record["card_played"] = False
        for move in view.history[-1:] if is_second else ():
            resource = KINDS[KIND_NAMES.index(move.split()[-1])]
            record["hands"][view.seat, resource] -= 1
            record["resource_counts"][view.seat] -= 1
            record["bank"][resource] += 1
        peer = PeerGame()
        peer.load(record)
        chosen = takes(peer.alphabeta())
        if not chosen:  # It would not have played the card: make it.
            actions = np.arange(First.PLAYER_TRADE)
            chosen = takes(peer.alphabeta((actions < First.PLENTY) | (actions >= First.MONOPOLY)))
        wanted = [move for move in chosen[int(is_second) :] if move in view.legal_moves()]
        return view.action(wanted[0]) if wanted else view.legal_actions()[0]
