"""Pig, as pharaoh-gym sees it."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field, NonNegativeInt

from pharaoh_gym import FormatError, State, View
from pharaoh_gym.authoring import (
    CUT_OFF,
    FINISHED,
    INK,
    MAX_SEATS,
    Array,
    Definition,
    Kernels,
    Layout,
    Overlays,
    Part,
    Picture,
    Schema,
    parse,
    seat_names,
    svg_text,
)
from pig_env import rules
from pig_env.rules import FACES, ROLL


class Options(Schema):
    players: int = Field(default=2, ge=2, le=MAX_SEATS)
    target: int = Field(default=50, ge=10, le=200)  # An observation's entries are bytes.
    max_moves: int = Field(default=1000, ge=1, le=10**9)


class _StoredPosition(Schema):
    banked: list[NonNegativeInt] | None = None
    pot: NonNegativeInt = 0
    to_move: NonNegativeInt = 0
    moves: NonNegativeInt = 0


class Pig(Definition):
    name = "pig"
    version = 0
    options_schema = Options
    position = rules.Position
    kernels = Kernels(
        start=rules.start,
        list_legal=rules.list_legal,
        play=rules.play,
        score=rules.score,
        observe=rules.observe,
        reveal=rules.reveal,
        conceal=rules.nothing_is_hidden,
        deal=rules.nothing_is_hidden,
    )

    def __init__(self, options: Options) -> None:
        self.options, self.most_moves = options, options.max_moves
        self.tables = rules.Tables.zeros()
        for name, value in options:
            self.tables[name] = value
        self.action_layout = Layout(
            [Part("roll", (1,), "Roll the die"), Part("hold", (1,), "Bank the pot")]
        )
        self.observation_layout = self.full_observation_layout = Layout(
            [
                Part("banked", (MAX_SEATS,), "Each seat's points", options.target + FACES),
                Part("pot", (1,), "The points at stake", options.target),
                Part("to_move", (MAX_SEATS,), "The seat to move"),
            ]
        )

    # Moves as text.

    def move_texts(self, seat: int) -> list[str]:
        return ["roll", "hold"]

    def outcome_texts(self, action: int) -> Sequence[str]:
        return [str(face) for face in range(1, FACES + 1)] if action == ROLL else []

    def outcome_weights(self, record: Any, action: int) -> Sequence[int]:
        return [1] * len(self.outcome_texts(action))

    def why_illegal(self, record: Any, action: int) -> str:
        return "there is no pot to bank"

    def ending(self, record: Any) -> str:
        return "target"

    def rules_text(self) -> str:
        return (
            "`roll` adds a die to the pot, but a 1 loses the pot and your turn. `hold` banks the "
            f"pot and ends your turn. The first to have {self.options.target} points wins, "
            "counting the pot."
        )

    # Positions as plain data.

    def write_position(self, record: Any) -> dict[str, Any]:
        counts = {key: int(record[key]) for key in ("pot", "to_move", "moves")}
        return {"banked": record["banked"][: self.options.players].tolist()} | counts

    def read_position(self, data: Mapping[str, Any], records: Array) -> None:
        """Kernels check nothing, so this refuses all that no game could reach."""
        stored = parse(_StoredPosition, data, "position key", FormatError)
        options, record = self.options, records[0]
        banked = stored.banked or [0] * options.players
        if len(banked) != options.players or stored.to_move >= options.players:
            raise FormatError(f"This game has {options.players} seats.")
        others = banked[: stored.to_move] + banked[stored.to_move + 1 :]
        own = banked[stored.to_move] + stored.pot
        if max(others) >= options.target or own >= options.target + (0 if stored.pot else FACES):
            raise FormatError("A seat has so many points that the game would have ended earlier.")
        if stored.moves > options.max_moves:
            raise FormatError(f"The game is cut off after {options.max_moves} moves.")

        record["banked"][: options.players] = banked
        record["pot"], record["to_move"], record["moves"] = stored.pot, stored.to_move, stored.moves
        if own >= options.target:
            record["status"], record["winners"] = FINISHED, 1 << stored.to_move
        elif stored.moves == options.max_moves:
            record["status"] = CUT_OFF

    # Drawings.

    def draw_text(self, position: State | View, names: Sequence[str] | None = None) -> str:
        names, fields = names or seat_names(self.options.players), position.fields
        lines = [f"{name}: {fields['banked'][seat]}" for seat, name in enumerate(names)]
        return "\n".join([*lines, f"{names[position.to_move]} has {fields['pot']} in the pot"])

    def draw_picture(self, position: State | View, overlays: Overlays) -> Picture:
        lines = self.draw_text(position, overlays.names).splitlines()
        rows = (svg_text(line, (200, 20 + 30 * row), 20, INK) for row, line in enumerate(lines))
        return Picture(400, 30 * len(lines) + 10, "".join(rows))
