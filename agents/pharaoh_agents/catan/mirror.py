"""A game that fastcatan hosts, followed move by move in our engine, which gives the views.

After every move the two are compared. Where they disagree, the disagreement is named and counted,
and the host has the last word.
"""

from collections import Counter
from enum import StrEnum
from typing import Any

import numpy as np

from catan_env import Phase
from cheops_env.components import CARD_NAMES, KIND_NAMES, RESOURCES
from pharaoh_agents.catan import peer
from pharaoh_agents.catan.peer import MOST_TURNS, First, PeerGame, Stage
from pharaoh_agents.catan.translation import KINDS, Translator, our_phase, takes
from pharaoh_gym import Game, State, load
from pharaoh_gym.engine import NOBODY, PLAYING
from pharaoh_gym.native import bits
from pharaoh_gym.native.structs import Array


class Disagreement(StrEnum):
    """How the engines can differ. In all but the last, fastcatan departs from the printed rules."""

    ROAD = "it lets a road go on beyond an opponent's building"
    BANK = "its short bank pays nobody, even a player who alone is owed"
    LONGEST_ROAD = "it gives the longest road by another count"
    WIN = "it lets a player win out of turn"
    OTHER = "other"


def hosted_game() -> Game:
    """The game that fastcatan plays, with no trade between players."""
    return load("catan", max_offers=0, max_turns=MOST_TURNS)


class Mirror:
    """One game in both engines.

    Attributes:
        host: The game in fastcatan.
        state: The same in ours.
        moves: How many of the host's moves were compared.
        disagreements: At how many of those the engines disagreed, by the reason.
    """

    def __init__(self, translator: Translator, seed: int) -> None:
        self._translator, self.host = translator, PeerGame(seed)
        dealt = {"map": translator.our_map(self.host.record)}
        self.state: State = translator.game.state_from_dict(dealt, seed=0)
        self.moves, self.disagreements = 0, Counter[Disagreement]()

    @property
    def winner(self) -> int | None:
        """The seat that has won by the host's count, if any has."""
        scores = self.host.record["scores"]
        return int(scores.argmax()) if scores.max() >= self.state.game.options["target"] else None

    def their_action(self, moves: list[int]) -> int | None:
        """The host's legal action for one move of ours, or for a `plenty` with its two takes."""
        texts = [self.state.move_text(move) for move in moves[1:]]
        ours = self._translator.actions[self.host.to_move]
        matching = np.flatnonzero(self.host.mask & (ours == moves[0])).tolist()
        return next((action for action in matching if takes(action) == texts), None)

    def step(self, action: int) -> None:
        """Play one of the host's legal actions in both engines, and compare them."""
        before, mover = self.host.record, self.host.to_move
        self.host.step(action)
        ours, found = int(self._translator.actions[mover][action]), set()
        if ours in self.state.legal_actions():
            self.state.play(self.state.move_text(ours) + _outcome(action, before, self.host.record))
            for move in takes(action):
                self.state.play(move)
            if self.state.fields["phase"] == Phase.STEAL and not self.host.record["task"]:
                (only,) = self.state.legal_moves()  # The host robs a lone victim unasked.
                self.state.play(only + _outcome(First.STEAL, before, self.host.record))
        elif First.ROAD <= action < First.ROLL:
            self._force_road(ours, mover)
        if faults := self._compare(action):
            found |= faults
            self._overwrite()
        if not self.host.is_over:
            found |= self._compare_legal()
        self.moves += 1
        self.disagreements.update(found)

    def _raw(self) -> Any:
        """Our position, to write what our rules would not."""
        return self.state._position.view(self.state.game.state_dtype)[0]

    def _force_road(self, action: int, seat: int) -> None:
        """Our rules take the road if the opponents' buildings are out of the way for a moment."""
        ours = self._raw()
        buildings, length = ours["buildings"].copy(), ours["road_lengths"][seat]
        ours["buildings"][np.arange(peer.SEATS) != seat] = 0
        self.state.play(action)
        ours["buildings"] = buildings
        ours["road_lengths"][seat] = max(length, self.host.record["road_lengths"][seat])

    def _compare(self, action: int) -> set[Disagreement]:
        ours, theirs, found = self.state.fields, self.host.record, set()
        extra = ours["hands"][:, KINDS] - theirs["hands"]
        if extra.any():
            is_last = (np.count_nonzero(extra, axis=0) == 1) & (ours["bank"][KINDS] == 0)
            is_short = action == First.ROLL and (is_last | ~extra.any(axis=0)).all()
            found.add(Disagreement.BANK if is_short else Disagreement.OTHER)
        if ours["longest_road"] != _seat(theirs["longest_road"]):
            lengths = ours["road_lengths"]
            is_tied = (lengths == lengths.max()).sum() > 1
            is_miscounted = (lengths != theirs["road_lengths"]).any()
            found.add(Disagreement.LONGEST_ROAD if is_tied or is_miscounted else Disagreement.OTHER)
        elif self.state.scores != theirs["scores"].tolist():
            found.add(Disagreement.OTHER)
        elif self.state.is_over != self.host.is_over:
            is_out_of_turn = self.winner not in (None, theirs["active"])
            found.add(Disagreement.WIN if is_out_of_turn else Disagreement.OTHER)
        elif theirs["stage"] == Stage.TURNS.value and ours["phase"] != our_phase(theirs):
            has_more_room = our_phase(theirs) is Phase.FREE_PIECE and self._beyond_buildings()
            found.add(Disagreement.ROAD if has_more_room else Disagreement.OTHER)
        if (ours["cards"] != theirs["cards"] + theirs["new_cards"]).any():
            found.add(Disagreement.OTHER)
        return found

    def _compare_legal(self) -> set[Disagreement]:
        layout, mask = self.state.game.action_layout, self.state.mask
        theirs = np.zeros_like(mask)
        theirs[self._translator.actions[self.host.to_move][self.host.mask]] = True
        if self.state.to_move == self.host.to_move and (mask == theirs).all():
            return set()
        beyond = {layout["road"].start + side for side in self._beyond_buildings()}
        explained = beyond | {layout["roads"].start} if beyond else beyond
        is_explained = set(np.flatnonzero(mask != theirs)) <= explained and (mask <= theirs).all()
        return {Disagreement.ROAD if is_explained else Disagreement.OTHER}

    def _beyond_buildings(self) -> list[int]:
        """The free sides at which the active seat's roads meet an opponent's building."""
        ours, board = self.state.fields, self.state.game.board
        built, taken = (np.bitwise_or.reduce(ours[name]) for name in ("buildings", "pieces"))
        met = bits.unpack(
            ours["reached"][ours["active"]] & built & ~ours["buildings"][ours["active"]]
        )
        return sorted(set(board.corner_sides[met].ravel().tolist()) - {-1, *bits.unpack(taken)})

    def _overwrite(self) -> None:
        """Make our cards, honours and turn the host's. What all have counted follows suit."""
        ours, theirs = self._raw(), self.host.record
        hands: Array = theirs["hands"][:, KINDS].astype(np.int8)
        change = hands - ours["hands"][:, :RESOURCES]
        ours["known"][:, :RESOURCES] = np.clip(ours["known"][:, :RESOURCES] + change, 0, hands)
        ours["hands"][:, :RESOURCES], ours["bank"][:RESOURCES] = hands, theirs["bank"][KINDS]
        ours["cards"] = theirs["cards"] + theirs["new_cards"]
        ours["longest_road"] = _seat(theirs["longest_road"])
        if theirs["stage"] != Stage.TURNS:
            return
        if ours["status"] != PLAYING:  # The end made it forget the turn.
            ours["new_cards"] = theirs["new_cards"][theirs["active"]]
            ours["bought"], ours["status"], ours["winners"] = ours["new_cards"].sum(), PLAYING, 0
        ours["phase"], ours["rolled"] = our_phase(theirs), theirs["roll"] > 0
        ours["card_played"], ours["remaining"] = theirs["card_played"], theirs["free_roads"]
        ours["active"], ours["to_move"] = theirs["active"], self.host.to_move


def _seat(theirs: int) -> int:
    return NOBODY if theirs == peer.NOBODY else int(theirs)


def _outcome(action: int, before: Any, after: Any) -> str:
    """What chance added to the host's move, as the end of our move's text."""
    if action == First.ROLL:
        first = max(int(after["roll"]) - 6, 1)  # It keeps only the sum.
        return f" {first} {after['roll'] - first}"
    if action == First.BUY:
        return f" {CARD_NAMES[(before['deck'] != after['deck']).argmax()]}"
    if First.STEAL <= action < First.TRADE:
        thief = before["active"]
        stolen = (before["hands"][thief] != after["hands"][thief]).argmax()
        return f" {KIND_NAMES[KINDS[stolen]]}"
    return ""
