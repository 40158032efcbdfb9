"""Cheops and Catan for people. `static/` has the page's script for them."""

from collections.abc import Sequence
from importlib import resources

from cheops_env.actions import DIE_FACES
from cheops_env.components import BLACK_BLOCKS, PYRAMID_BLOCKS, Item
from cheops_env.drawing import art
from cheops_env.drawing.board import draw_board, large_numbers
from cheops_env.drawing.geometry import measure
from cheops_env.map_file import map_names
from cheops_env.options import HexOptions
from cheops_env.presenter import teaching
from cheops_env.rules.harbours import HARBOUR_TOLL
from cheops_env.rules.pyramid import BLOCK_TOLL
from cheops_env.ruleset import Ruleset
from cheops_env.state import Answer, Phase
from cheops_env.summary import Player, Summary, caption, summarise
from cheops_env.words.log import offers_told, tell
from cheops_env.words.meanings import card_wording, label
from cheops_env.words.rules import rule_sections
from cheops_env.words.sight import Sight
from pharaoh_gym import Game, View
from pharaoh_gym.drawing import Overlays
from pharaoh_gym.presenter import Data, Position, Presenter, Setting, board_document, icon, verb_of

_VERBS = {Item.SETTLEMENT: "settle", Item.CARD: "buy"}
_HIDDEN = ("hidden_resources", "hidden_cards")
_TOLLS = {"trade": HARBOUR_TOLL, "block": BLOCK_TOLL}


class CheopsPresenter(Presenter):
    """Cheops' words and shapes. Its `refusals` are by the fields of the action layout."""

    static = resources.files(__name__) / "static"
    drafting = frozenset({"give", "want", "counter"})
    brisk = drafting | {"end", "offer", "accept", "reject", "cancel", "discard", "take"}

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        super().__init__(game, names)
        self._options: HexOptions = game.definition.options
        self._rules = self._options.rules
        self._places = measure(game.board).places(game.action_layout)
        symbols = {name: art.SYMBOLS[name] for name in (*self._rules.kind_names, "card")}
        symbols |= {str(face): art.die(face) for face in range(1, DIE_FACES + 1)}
        self._icons = {name: icon(drawn, name) for name, drawn in symbols.items()}

    def map_names(self) -> list[str]:
        """The shipped maps that the game can be played on."""
        return map_names()

    def settings(self) -> dict[str, Setting]:
        either = (False, True)
        return {
            "map": Setting("Map", self.map_names(), self.game.board.map.name),
            "shuffle": Setting("Shuffled board", either, self._options.shuffle),
            "counter_offers": Setting("Counter-offers", either, self._options.counter_offers),
        }

    def goal(self) -> str:
        other = ", or lead when the pyramid or the pharaoh is done" * self._rules.has_scenario
        return f"Be first to {self._options.target} points{other}."

    def rules(self) -> dict[str, list[str]]:
        sections = rule_sections(self.game.board, self._options)
        return sections | {"On this page": teaching.key(self._rules)}

    def scene(self, position: Position, labels: bool) -> Data:
        summary, rules = summarise(position), self._rules
        board = draw_board(self.game, summary, Overlays(self.names, labels))
        board = board._replace(content=board.content + large_numbers(summary))
        seats = zip(self.seats(position), summary.players, strict=True)
        gauges = {
            "pyramid": [len(summary.blocks), PYRAMID_BLOCKS],
            "pharaoh": [summary.black_blocks, BLACK_BLOCKS],
        }
        view = position if isinstance(position, View) else None
        return _trade(summary) | {
            "board": board_document(board),
            "caption": caption(position, summary, self.names),
            "players": [seat | _player(player, rules) for seat, player in seats],
            "icons": self._icons,
            "meanings": teaching.meanings(rules),
            "phase": summary.phase.name.lower(),
            "active": summary.active,
            "turn": summary.turn,
            "target": self._options.target,
            "shuffled": self._options.shuffle,
            "offer_size": self._options.offer_size,
            "dice": summary.dice,
            "bank": summary.bank,
            "deck": summary.deck,
            "gauges": gauges if rules.has_scenario else {},
            "costs": _costs(view, rules) if view else [],
            "rates": Sight(view).rates(view.seat) if view else {},
        }

    def cover(self, scene: Data, position: Position) -> Data:
        players = [
            shown | {"hand": None, "cards": [], "score": player.score - player.cards["point"]}
            for shown, player in zip(scene["players"], summarise(position).players, strict=True)
        ]
        return scene | {"players": players, "costs": [], "rates": {}}

    def prompt(self, view: View) -> str:
        return teaching.prompt(summarise(view), self.names)

    def tip(self, view: View) -> str:
        return teaching.tip(summarise(view), self._options)

    def formality(self, view: View) -> str | None:
        moves, has_cards = view.legal_moves(), view.fields["hands"][view.seat].any()
        can_only_decline = moves == ["reject"] or ("reject" in moves and not has_cards)
        return "reject" if can_only_decline else None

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

    def choices(self, position: Position, actions: Sequence[int]) -> list[Data]:
        sight = Sight(position) if isinstance(position, View) else None
        summary = sight.summary if sight else summarise(position)
        return [self._choice(each, position.move_text(each), summary, sight) for each in actions]

    def _choice(self, action: int, move: str, summary: Summary, sight: Sight | None) -> Data:
        verb, *words = move.split()
        choice: Data = {
            "action": action,
            "verb": verb,
            "words": words,
            "label": label(move, summary, self.names),
            "route": [self._places[action]] if action in self._places else [],
        }
        host = int(words[-1]) if "via" in words else summary.to_move
        if host != summary.to_move:
            choice |= {"host": host, "toll": _TOLLS[verb]}
            choice["label"] += f" (toll: {_TOLLS[verb]} gold)"
        if verb == "trade" and sight and sight.view.seat == summary.to_move:
            choice["rate"] = sight.rates(host)[words[0]]
            choice["label"] = choice["label"].replace("Trade", f"Trade {choice['rate']}", 1)
        return choice

    def tell(self, before: Position, after: Position, move: str) -> str:
        return tell(move, summarise(before), summarise(after), self.names)

    def is_minor(self, before: Position, after: Position, move: str) -> bool:
        if move == "reject" or (move == "cancel" and before.to_move != self.turn_of(before)):
            return after.fields["phase"] != Phase.MAIN
        return verb_of(move) in self.drafting or (move == "end" and not after.is_over)


def _player(player: Player, rules: Ruleset) -> Data:
    cards = []
    for card, count in player.cards.items():
        title, effect = card_wording(card, rules)
        words = {"title": title, "effect": teaching.sentence(effect)}
        cards += [{"card": card, "count": count} | words] * bool(count)
    shown = ("score", "resources", "card_count", "knights", "blocks", "honours", "discards")
    return {name: getattr(player, name) for name in shown} | {
        "road_length": player.road_length,
        "gold": player.hand.get("gold", 0),
        "hand": player.hand if player.is_open else None,
        "cards": cards,
    }


def _trade(summary: Summary) -> Data:
    """The open offer and this turn's earlier ones. Terms are what a seat would give and get."""
    nothing = dict.fromkeys(summary.give, 0)
    answers = summary.offers[-1].answers if summary.offers else {}
    return {
        "terms": [summary.terms(seat) for seat in range(len(summary.players))],
        "draft": summary.terms(summary.to_move) if summary.phase == Phase.DRAFT else [nothing] * 2,
        "countered": [seat for seat, answer in answers.items() if answer == Answer.COUNTER],
        "offers": offers_told(summary),
    }


def _costs(view: View, rules: Ruleset) -> list[Data]:
    left = dict(enumerate(view.fields["supply"][view.seat].tolist()))
    return [
        {
            "item": item.name.lower(),
            "verb": _VERBS.get(item, item.name.lower()),
            "cost": rules.price(item),
            "left": left.get(item),
        }
        for item in rules.items
    ]
