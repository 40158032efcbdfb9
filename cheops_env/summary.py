"""What a state or a view shows of a game, as plain values for pictures, text and the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cheops_env.board import Board
from cheops_env.components import CARD_NAMES, KIND_NAMES, RESOURCES, Item
from cheops_env.ruleset import Ruleset
from cheops_env.state import GIVE, WANT, Answer, Phase
from pharaoh_gym.drawing import outcome
from pharaoh_gym.native import bits
from pharaoh_gym.state import State, View

Counts = dict[str, int]

_TASKS = {
    Phase.FOUND_SETTLEMENT: "found a settlement",
    Phase.FOUND_PIECE: "place a road{or_a_ship}",
    Phase.ROLL: "roll",
    Phase.DISCARD: "discard",
    Phase.ROBBER: "move the robber",
    Phase.STEAL: "steal a card",
    Phase.MAIN: "trade and build",
    Phase.FREE_PIECE: "place a free road{or_ship}",
    Phase.PLENTY: "take a free resource",
    Phase.PLACE_SHIP: "put the ship down",
    Phase.DRAFT: "draft an offer",
    Phase.ANSWER: "answer an offer",
    Phase.DEAL: "close the deal",
}
ENDINGS = {
    "target": "the target is reached",
    "pyramid": "the pyramid is complete",
    "pharaoh": "the pharaoh has laid his last block",
}


@dataclass(frozen=True)
class Player:
    """What is in sight of one seat. Buildings are corners, and pieces are indices of sides."""

    score: int
    hand: Counts
    """By kind. Where `is_open` is false, only the cards that everyone could have counted."""
    is_open: bool
    resources: int
    cards: Counts
    """The development cards that are in sight."""
    card_count: int
    knights: int
    blocks: int
    army: bool
    blessed: bool
    cursed: bool
    road_length: int
    """0 where the longest road does not score."""
    longest_road: bool
    discards: int
    settlements: list[int]
    cities: list[int]
    roads: list[int]
    ships: list[int]

    @property
    def honours(self) -> list[str]:
        """Those of "army", "longest road", "blessed" and "cursed" that apply."""
        held = {
            "army": self.army,
            "longest road": self.longest_road,
            "blessed": self.blessed,
            "cursed": self.cursed,
        }
        return [name for name, is_held in held.items() if is_held]


@dataclass(frozen=True)
class Offer:
    """One of this turn's offers, under `counter_offers` (C39). A cancelled draft has no terms."""

    terms: dict[int, tuple[Counts, Counts]]
    """By seat, what it gives and wants: the active seat's offer once made, and each counter."""
    answers: dict[int, Answer]
    """Of the seats that have answered. A counter-offer may still be in draft."""
    partner: int | None
    """The seat with which it ended in a deal."""


@dataclass(frozen=True)
class Summary:
    """What is in sight of a game. `give` and `want` are the active seat's offer."""

    board: Board
    """This game's own, under `shuffle`."""
    players: list[Player]
    phase: Phase
    active: int
    to_move: int
    turn: int
    """Counted from 1. It is 0 during the founding."""
    dice: list[int]
    """The last roll; empty before the first."""
    robber: int
    bank: Counts
    deck: int
    black_blocks: int
    give: Counts
    want: Counts
    rules: Ruleset
    offers: list[Offer]
    """Under `counter_offers`, this turn's. One that is on the table is the last."""

    @property
    def is_countering(self) -> bool:
        """Whether the seat to move is drafting a counter-offer."""
        return self.phase == Phase.DRAFT and self.to_move != self.active

    @property
    def task(self) -> str:
        """What the seat to move must do, such as "move the robber"."""
        if self.is_countering:
            return "draft a counter-offer"
        ships = self.rules.has_scenario
        return _TASKS[self.phase].format(or_a_ship=" or a ship" * ships, or_ship=" or ship" * ships)

    def terms(self, seat: int) -> tuple[Counts, Counts]:
        """What `seat` would give and get in the open offer: on its own terms, if it countered."""
        if seat == self.active:
            return self.give, self.want
        if self.offers and self.offers[-1].answers.get(seat) == Answer.COUNTER:
            nothing = dict.fromkeys(self.give, 0)
            return self.offers[-1].terms.get(seat, (nothing, nothing))
        return self.want, self.give

    @property
    def blocks(self) -> list[int | None]:
        """The builder of each block, with `None` for the pharaoh. The game keeps no order."""
        laid = [seat for seat, player in enumerate(self.players) for _ in range(player.blocks)]
        return [*[None] * self.black_blocks, *laid]


def _counts(names: Iterable[str], row: Any) -> Counts:
    return dict(zip(names, row.tolist(), strict=False))


def _offer(entry: Any, kinds: Sequence[str]) -> Offer:
    return Offer(
        terms={
            seat: (_counts(kinds, (-gains).clip(0)), _counts(kinds, gains.clip(0)))
            for seat, gains in enumerate(entry["gains"])
            if gains.any()
        },
        answers={seat: Answer(answer) for seat, answer in enumerate(entry["answers"]) if answer},
        partner=int(entry["partners"].argmax()) if entry["partners"].any() else None,
    )


def summarise(position: State | View) -> Summary:
    """Read a position into plain values.

    Args:
        position: A state, which shows everything, or a view, which shows what its seat knows.

    Returns:
        The summary, with absolute seats.
    """
    game, record = position.game, position.fields
    rules: Ruleset = game.definition.rules  # type: ignore[attr-defined]
    kinds, active = rules.kind_names, int(record["active"])
    observer = position.seat if isinstance(position, View) else 0
    observation = position.observation if isinstance(position, View) else position.observe(0)

    def seen(name: str, seat: int) -> int:
        steps = (seat - observer) % game.num_players
        return int(observation[game.observation_layout[name].start + steps])

    true_scores = position.scores if isinstance(position, State) else None
    players = [
        Player(
            score=true_scores[seat] if true_scores else seen("scores", seat) + rules.points.curse,
            hand=_counts(kinds, record["hands"][seat]),
            is_open=isinstance(position, State) or seat == observer,
            resources=seen("resource_counts", seat),
            cards=_counts(CARD_NAMES, record["cards"][seat]),
            card_count=seen("card_counts", seat),
            knights=seen("knights", seat),
            blocks=rules.supply[Item.BLOCK] - int(record["supply"][seat, Item.BLOCK]),
            army=bool(seen("army", seat)),
            blessed=bool(record["blessed"] == seat),
            cursed=rules.has_scenario and bool(seen("cursed", seat)),
            road_length=int(record["road_lengths"][seat]),
            longest_road=bool(record["longest_road"] == seat),
            discards=seen("discards", seat),
            settlements=bits.unpack(record["buildings"][seat] & ~record["cities"]),
            cities=bits.unpack(record["buildings"][seat] & record["cities"]),
            roads=bits.unpack(record["pieces"][seat] & ~record["ships"]),
            ships=bits.unpack(record["pieces"][seat] & record["ships"]),
        )
        for seat in range(game.num_players)
    ]
    logged = record["offers"][: record["offers_made"]] if "offers" in record.dtype.names else ()
    phase = Phase(record["phase"])
    is_founding = phase in (Phase.FOUND_SETTLEMENT, Phase.FOUND_PIECE)
    return Summary(
        board=game.definition.board_of(record),
        players=players,
        phase=phase,
        active=active,
        to_move=position.to_move,
        turn=0 if is_founding else int(record["turns"]) + (not position.truncated),
        dice=record["dice"].tolist() if record["dice"].any() else [],
        robber=int(record["robber"]),
        bank=_counts(kinds, record["bank"]),
        deck=int(record["deck"].sum() - record["hidden_cards"].sum()),
        black_blocks=int(record["black_blocks"]),
        give=_counts(kinds, record["offer"][GIVE]),
        want=_counts(kinds, record["offer"][WANT]),
        rules=rules,
        offers=[_offer(entry, kinds) for entry in logged],
    )


def hidden_resources(player: Player) -> int:
    """How many of a player's resources are not in `player.hand`."""
    return player.resources - sum(player.hand[name] for name in KIND_NAMES[:RESOURCES])


def in_words(counts: Counts, none: str = "nothing") -> str:
    """Put `counts` into words such as "2 wood, 1 ore", or give `none` if all are 0."""
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count > 0) or none


def caption(position: State | View, summary: Summary, names: Sequence[str]) -> str:
    """Say what the game waits for, or how it ended.

    Args:
        position: A state or a view.
        summary: Its summary.
        names: What to call each seat.

    Returns:
        One line, with no full stop.
    """
    if position.truncated:
        return outcome(position, names)
    if position.is_over:
        ending = position.game.definition.ending(position.fields)
        return f"{outcome(position, names)}: {ENDINGS[ending]}"
    task = f"{names[position.to_move]} to {summary.task}"
    if summary.phase == Phase.DISCARD:
        return f"{task} {summary.players[position.to_move].discards}"
    give, want = summary.terms(summary.to_move if summary.is_countering else summary.active)
    if any(give.values()):
        return f"{task}: {in_words(give)} for {in_words(want, '…')}"
    return task
