"""Cheops for people."""

from collections.abc import Sequence
from importlib import resources

from cheops_env.actions import DIE_FACES
from cheops_env.components import BLACK_BLOCKS, COSTS, KIND_NAMES, PYRAMID_BLOCKS, Item
from cheops_env.drawing import art
from cheops_env.drawing.board import draw_board, large_numbers
from cheops_env.drawing.geometry import measure
from cheops_env.map_file import map_names
from cheops_env.presenter import teaching
from cheops_env.rules.harbours import HARBOUR_TOLL
from cheops_env.rules.pyramid import BLOCK_TOLL
from cheops_env.state import Phase
from cheops_env.summary import Player, Summary, caption, summarise
from cheops_env.words.log import tell
from cheops_env.words.meanings import CARDS, label
from pharaoh_gym import Game, View
from pharaoh_gym.drawing import Overlays
from pharaoh_gym.presenter import Data, Position, Presenter, Setting, board_document, icon, verb_of

_VERBS = {Item.SETTLEMENT: "settle", Item.CARD: "buy"}
_MINOR = frozenset({"give", "want", "end"})
_HIDDEN = ("hidden_resources", "hidden_cards")
_TOLLS = {"trade": HARBOUR_TOLL, "block": BLOCK_TOLL}


class CheopsPresenter(Presenter):
    """Cheops' words and shapes. Its `refusals` are by the fields of the action layout."""

    static = resources.files(__name__) / "static"
    formalities = frozenset({"reject"})
    drafting = frozenset({"give", "want"})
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
        board = board._replace(content=board.content + large_numbers(summary))
        seats = zip(self.seats(position), summary.players, strict=True)
        return {
            "board": board_document(board),
            "caption": caption(position, summary, self.names),
            "players": [seat | _player(player) for seat, player in seats],
            "icons": self._icons,
            "meanings": teaching.MEANINGS,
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
            "offer_size": self.game.options["offer_size"],
            "give": summary.give,
            "want": summary.want,
            "costs": _costs(position) if isinstance(position, View) else [],
            "rates": _rates(position)[0] if isinstance(position, View) else {},
        }

    def cover(self, scene: Data, position: Position) -> Data:
        players = []
        for shown, player in zip(scene["players"], summarise(position).players, strict=True):
            players.append(
                shown | {"hand": None, "cards": [], "score": player.score - player.cards["point"]}
            )
        return scene | {"players": players, "costs": [], "rates": {}}

    def settings(self) -> dict[str, Setting]:
        options = self.game.definition.options
        return {
            "map": Setting("Map", map_names(), self.game.board.map.name),
            "shuffle": Setting("Shuffled board", (False, True), options.shuffle),
        }

    def goal(self) -> str:
        first = f"Be first to {self.game.options['target']} points"
        return f"{first}, or lead when the pyramid or the pharaoh is done."

    def tip(self, view: View) -> str:
        return teaching.tip(summarise(view), view.seat)

    def refusals(self, view: View) -> dict[str, str]:
        return teaching.refusals(view)

    def reveals(self, before: View, after: View, move: str) -> bool:
        verb, *words = move.split()
        saw_a_card = len(words) > {"buy": 0, "steal": 1}.get(verb, len(words))
        # The answers to an offer tell of hands, even if all of them decline.
        return (
            saw_a_card
            or verb in ("monopoly", "offer")
            or any((after.fields[name] < before.fields[name]).any() for name in _HIDDEN)
        )

    def turn_of(self, position: Position) -> int:
        return int(position.fields["active"])

    def scores(self, position: Position) -> list[int]:
        return [player.score for player in summarise(position).players]

    def prompt(self, view: View) -> str:
        return teaching.prompt(summarise(view), view.seat, self.names)

    def choices(self, position: Position, actions: Sequence[int]) -> list[Data]:
        summary = summarise(position)
        return [self._choice(position, action, summary) for action in actions]

    def _choice(self, position: Position, action: int, summary: Summary) -> Data:
        move, seat = position.move_text(action), position.to_move
        verb, *words = move.split()
        choice: Data = {
            "action": action,
            "verb": verb,
            "words": words,
            "label": label(move, seat, summary, self.names),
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
        return tell(move, before.to_move, old, new, self.names)

    def is_minor(self, after: Position, move: str) -> bool:
        return verb_of(move) in _MINOR or (move == "reject" and after.fields["phase"] != Phase.MAIN)


def _player(player: Player) -> Data:
    cards = [
        {"card": card, "count": count, "title": CARDS[card].title}
        | {"effect": teaching.sentence(CARDS[card].effect)}
        for card, count in player.cards.items()
        if count
    ]
    shown = ("score", "resources", "card_count", "knights", "blocks", "honours", "discards")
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
