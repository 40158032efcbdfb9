"""Cheops for people."""

from collections.abc import Sequence
from typing import ClassVar

from cheops_env.actions import DIE_FACES
from cheops_env.board import Board
from cheops_env.components import BLACK_BLOCKS, COSTS, KIND_NAMES, PYRAMID_BLOCKS, Item
from cheops_env.drawing import art
from cheops_env.drawing.board import draw_board
from cheops_env.drawing.geometry import measure
from cheops_env.rules.harbours import HARBOUR_TOLL
from cheops_env.rules.pyramid import BLOCK_TOLL
from cheops_env.state import Phase
from cheops_env.summary import Player, caption, summarise
from pharaoh_app.presenters.base import Data, Position, Presenter, board_document, icon, verb_of
from pharaoh_app.presenters.cheops_teaching import MEANINGS, PROMPTS, refusals, rules, tip
from pharaoh_app.presenters.cheops_words import (
    CARD_EFFECTS,
    CARD_TITLES,
    label,
    offer_in_words,
    tell,
)
from pharaoh_gym import Game, View
from pharaoh_gym.drawing import Overlays

_VERBS = {Item.SETTLEMENT: "settle", Item.CARD: "buy"}
_MINOR = frozenset({"give", "want", "end"})
_TOLLS = {"trade": HARBOUR_TOLL, "block": BLOCK_TOLL}


class CheopsPresenter(Presenter):
    """Cheops' words and shapes. Its `refusals` are by the fields of the action layout."""

    script = "cheops"
    switches: ClassVar = {"shuffle": "Shuffled board"}
    revealing = frozenset({"buy", "steal", "monopoly", "offer"})  # Answers tell of hands.
    formalities = frozenset({"reject"})
    brisk = _MINOR | {"offer", "accept", "reject", "cancel", "discard", "take"}

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        super().__init__(game, names)
        self._places = measure(game.board).places(game.action_layout)
        self._icons = {name: icon(art.SYMBOLS[name], name) for name in (*KIND_NAMES, "card")}
        self._icons |= {
            str(face): icon(art.die(face), str(face)) for face in range(1, DIE_FACES + 1)
        }

    def scene(self, position: Position, labels: bool) -> Data:
        summary = summarise(position)
        board = draw_board(self.game, summary, Overlays(self.names, labels))
        seats = zip(self.seats(position), summary.players, strict=True)
        return {
            "board": board_document(board),
            "caption": caption(position, summary, self.names),
            "players": [seat | _player(player) for seat, player in seats],
            "icons": self._icons,
            "meanings": MEANINGS,
            "phase": summary.phase.name.lower(),
            "active": summary.active,
            "turn": summary.turn,
            "target": self.game.options["target"],
            "shuffled": bool(self.game.options.get("shuffle")),
            "dice": summary.dice,
            "bank": summary.bank,
            "deck": summary.deck,
            "pyramid": [len(summary.blocks), PYRAMID_BLOCKS],
            "pharaoh": [summary.black_blocks, BLACK_BLOCKS],
            "give": summary.give,
            "want": summary.want,
            "costs": _costs(position) if isinstance(position, View) else [],
            "rates": _rates(position)[0] if isinstance(position, View) else {},
        }

    def cover(self, scene: Data, position: Position) -> Data:
        players = []
        for shown, player in zip(scene["players"], summarise(position).players, strict=True):
            unseen_points = 0 if position.is_over else player.cards["point"]
            players.append(
                shown | {"hand": None, "cards": [], "score": player.score - unseen_points}
            )
        return scene | {"players": players, "costs": [], "rates": {}}

    def rules(self) -> dict[str, str]:
        return rules(self.game.options)

    def tip(self, view: View) -> str:
        return tip(summarise(view), view.seat)

    def refusals(self, view: View) -> dict[str, str]:
        return refusals(view)

    def turn_of(self, position: Position) -> int:
        return int(position.fields["active"])

    def scores(self, position: Position) -> list[int]:
        return [player.score for player in summarise(position).players]

    def prompt(self, view: View) -> str:
        summary = summarise(view)
        return PROMPTS[summary.phase].format(
            discards=summary.players[view.seat].discards,
            active=self.names[summary.active],
            offer=offer_in_words(summary),
        )

    def choices(self, position: Position, actions: Sequence[int]) -> list[Data]:
        board = position.board
        return [self._choice(position, action, board) for action in actions]

    def _choice(self, position: Position, action: int, board: Board) -> Data:
        move, seat = position.move_text(action), position.to_move
        verb, *words = move.split()
        choice: Data = {
            "action": action,
            "verb": verb,
            "words": words,
            "label": label(move, board, self.names),
            "route": [self._places[action]] if action in self._places else [],
        }
        host = int(words[-1]) if "via" in words else seat
        if host != seat:
            choice |= {"host": host, "toll": _TOLLS[verb]}
            choice["label"] += f" (toll: {_TOLLS[verb]} gold)"
        if verb == "trade" and isinstance(position, View) and position.seat == seat:
            choice["rate"] = _rates(position)[(host - seat) % self.game.num_players][words[0]]
            choice["label"] = choice["label"].replace("Trade", f"Trade {choice['rate']}", 1)
        return choice

    def tell(self, before: Position, after: Position, move: str) -> str:
        old, new = summarise(before), summarise(after)
        return tell(move, before.to_move, old, new, after.board, self.names)

    def is_minor(self, after: Position, move: str) -> bool:
        return verb_of(move) in _MINOR or (move == "reject" and after.fields["phase"] != Phase.MAIN)


def _player(player: Player) -> Data:
    cards = [
        {"card": card, "count": count, "title": CARD_TITLES[card], "effect": CARD_EFFECTS[card]}
        for card, count in player.cards.items()
        if count
    ]
    shown = ("score", "resources", "card_count", "knights", "blocks", "honours")
    return {name: getattr(player, name) for name in shown} | {
        "gold": player.hand["gold"],
        "hand": player.hand if player.is_open else None,
        "cards": cards,
    }


def _rates(view: View) -> list[dict[str, int]]:
    """The seat's own rates, and then those at each opponent's linked harbours."""
    rows = view.game.observation_layout["rates"].of(view.observation).tolist()
    return [dict(zip(KIND_NAMES, row, strict=True)) for row in rows]


def _costs(view: View) -> list[Data]:
    left = dict(enumerate(view.fields["supply"][view.seat].tolist()))
    return [
        {
            "item": item.name.lower(),
            "verb": _VERBS.get(item, item.name.lower()),
            "cost": [KIND_NAMES[kind] for kind, count in cost.items() for _ in range(count)],
            "left": left.get(item),
        }
        for item, cost in COSTS.items()
    ]
