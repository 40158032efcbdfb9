"""A board network's weights as a file of plain tensors, labelled with the game that they fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pharaoh_agents.networks.encoding import (
    FEATURES,
    SUMMARY,
    TOKENS,
    Encoder,
    encoder_for,
    parts_of,
)
from pharaoh_agents.networks.network import HIDDEN, MAX_DEPTH, MAX_WIDTH, STATE, STRIP, TRUNK
from pharaoh_agents.networks.provenance import stages_of
from pharaoh_agents.networks.tensor_files import fill_record, read_tensors, write_tensors
from pharaoh_gym import FormatError, Game, load
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.errors import naming
from pharaoh_gym.files import PathLike
from pharaoh_gym.native.structs import Array, byte_struct

FORMAT = "pharaoh-gym weights"
VERSION = 3
"""Version 1 has the first encoder, and one shape. Version 2 may have any of either, and version 3
a head for the chances to win."""

LOOKAHEAD = "lookahead"
"""As a recipe's teacher: the network's own values of the positions one move ahead."""
LOGITS_PER_VALUE = 20
LOOKAHEAD_TEMPERATURE = 0.2
"""Such weights find many moves equal. With no noise to part those, they go round in circles."""

SHIPPED = Path(__file__).with_name("shipped")


def fit_of(game: Game, encoder: int | None = None) -> dict[str, Any]:
    """What weights must agree with, to play `game`.

    Args:
        game: The game.
        encoder: The version of the encoder that they read. Without one, the fit is all that fixes
            the actions and the observation.
    """
    fit: dict[str, Any] = {"game": game.name, "game version": game.version}
    label_board = parts_of(game.name).label_board
    if label_board and not (encoder and encoder_for(game, encoder).fits_any_board):
        fit |= label_board(game)
    return fit | ({"encoder": encoder} if encoder else {})


def _dtype(
    summary: int, widths: Sequence[int], tokens: int, row: int, hidden: int, has_chances: bool
) -> np.dtype[np.void]:
    """Each matrix is (inputs, outputs), so that an input of zero skips a whole row."""
    shapes: dict[str, tuple[int, ...]] = {}
    for number, (inputs, outputs) in enumerate(zip([summary, *widths], widths, strict=False), 1):
        shapes |= {f"trunk_{number}": (inputs, outputs), f"trunk_{number}_bias": (outputs,)}
    shapes |= {
        "context": (widths[-1], hidden),
        "context_bias": (hidden,),
        "tokens": (tokens, hidden),
        "action_1": (row, hidden),
        "action_2": (hidden, hidden),
        "action_2_bias": (hidden,),
    }
    if has_chances:  # After the large matrices, which then start on cache lines.
        shapes |= {"chances": (widths[-1], MAX_SEATS), "chances_bias": (MAX_SEATS,)}
    shapes |= {"logit": (hidden, 1), "value": (widths[-1], 1), "value_bias": (1,)}
    return np.dtype([(name, np.float32, shape) for name, shape in shapes.items()])


class Weights:
    """The record of version 1."""

    dtype = _dtype(SUMMARY, (TRUNK, STATE), TOKENS, FEATURES, HIDDEN, has_chances=False)

    @classmethod
    def zeros(cls, count: int = 1) -> Array:
        return np.zeros(count, cls.dtype)


def _widths(sizes: Mapping[str, int]) -> list[int]:
    """The trunk's, from the sizes of its biases."""
    widths: list[int] = []
    while (name := f"trunk_{len(widths) + 1}_bias") in sizes:
        widths.append(sizes[name])
    if not (0 < len(widths) <= MAX_DEPTH and 0 < min(widths) <= max(widths) <= MAX_WIDTH):
        raise FormatError(
            f"The weights need 1 to {MAX_DEPTH} tensors 'trunk_1_bias', 'trunk_2_bias' and so on, "
            f"of 1 to {MAX_WIDTH} numbers each."
        )
    return widths


@dataclass(frozen=True)
class TrainedWeights:
    """The weights of one board network."""

    record: Array
    """An array of one record, whose fields are the tensors."""
    fit: Mapping[str, Any]
    """As `fit_of` gives it."""
    about: Mapping[str, Any]
    """How they were made: the recipe, the steps, the time and the results."""

    @property
    def encoder_version(self) -> int:
        """Which of the game's encoders they read."""
        return self.fit.get("encoder", 1)

    @property
    def values_moves(self) -> bool:
        """Whether they learned by lookahead, so a move is worth tanh(logit / LOGITS_PER_VALUE)."""
        recipe = self.about.get("recipe")
        return isinstance(recipe, dict) and recipe.get("teacher") == LOOKAHEAD

    @property
    def usual_temperature(self) -> float:
        """0, or `LOOKAHEAD_TEMPERATURE` if any stage of their training was by lookahead."""
        teachers = [stage["teacher"] for stage in stages_of(self.about)]
        return LOOKAHEAD_TEMPERATURE if self.values_moves or LOOKAHEAD in teachers else 0.0

    @property
    def has_chances(self) -> bool:
        """Whether they have a head for each seat's chance to win."""
        return "chances" in (self.record.dtype.names or ())

    @property
    def tensors(self) -> dict[str, Array]:
        """Views of the tensors, by name."""
        return {name: self.record[name][0] for name in self.record.dtype.names or ()}

    @property
    def widths(self) -> list[int]:
        """The sizes of the trunk's layers."""
        return _widths({name: self.record[name].size for name in self.record.dtype.names or ()})

    @property
    def action_width(self) -> int:
        """The size of the two layers that score an action."""
        width = self.record["logit"].size if "logit" in (self.record.dtype.names or ()) else 0
        if width not in range(STRIP, MAX_WIDTH + 1, STRIP):
            raise FormatError(f"The actions' layers are {width} wide, not a multiple of {STRIP}.")
        return width

    @classmethod
    def from_tensors(
        cls, tensors: Mapping[str, Array], fit: Mapping[str, Any], about: Mapping[str, Any]
    ) -> "TrainedWeights":
        """Put weights together.

        Args:
            tensors: The tensors, by name.
            fit: As `fit_of` gives it.
            about: How they were made.

        Returns:
            The weights.

        Raises:
            FormatError: If a tensor is missing, does not fit the others, or is not finite.
        """
        summary, tokens, row, hidden = (
            len(np.atleast_1d(tensors.get(name, ())))
            for name in ("trunk_1", "tokens", "action_1", "action_2")
        )
        widths = _widths({name: tensor.size for name, tensor in tensors.items()})
        if max(summary, tokens, row, hidden) > MAX_WIDTH:
            raise FormatError(f"No tensor of the weights has more than {MAX_WIDTH} rows.")
        dtype = _dtype(summary, widths, tokens, row, hidden, "chances" in tensors)
        record = byte_struct("Room", {"bytes": (dtype.itemsize,)}).zeros().view(dtype)
        fill_record(record, tensors)
        return cls(record, fit, about)

    @classmethod
    def load(cls, path: PathLike) -> "TrainedWeights":
        """Read a weights file. It runs no code.

        Args:
            path: The file.

        Returns:
            The weights.

        Raises:
            FormatError: If the file is missing, damaged, too new or of another sort.
        """
        tensors, labels = read_tensors(path, FORMAT, VERSION)
        fit, about = labels.get("fit"), labels.get("about")
        if not (isinstance(fit, dict) and isinstance(about, dict)):
            raise FormatError(f"{path} does not say which game its weights are for.")
        with naming(path):
            return cls.from_tensors(tensors, fit, about)

    def save(self, path: PathLike) -> None:
        """Write a weights file.

        Args:
            path: Where. A file that is there is replaced in one step.
        """
        write_tensors(path, self.tensors, FORMAT, VERSION, fit=self.fit, about=self.about)

    def check_fit(self, game: Game) -> Encoder:
        """Check that these weights can play a game.

        Args:
            game: The game, with its options.

        Returns:
            The encoder through which they play it.

        Raises:
            FormatError: If they are for another game or board, or do not fit their encoder.
        """
        plain = fit_of(game)
        self._check_labels({what: plain[what] for what in ("game", "game version")})
        encoder = encoder_for(game, self.encoder_version)
        if not encoder.fits_any_board:
            self._check_labels(plain)
        tokens = TOKENS if encoder.tokens.size else 0
        wanted = _dtype(
            encoder.summary_size,
            self.widths,
            tokens,
            encoder.row_size,
            self.action_width,
            self.has_chances,
        )
        if self.record.dtype != wanted or self.record.shape != (1,):
            raise FormatError(
                f"These weights' tensors do not fit {game.name}'s encoder {self.encoder_version}."
            )
        return encoder

    def carried_to(self, game: Game, version: int | None = None) -> "TrainedWeights":
        """Make weights that play as these do, for another game or a larger encoder.

        Args:
            game: The game. If it is another, the two must share an encoder that fits any board.
            version: The encoder to read, which is the present one or extends it. Its further
                inputs get weights of zero. By default it is the oldest that will do.

        Returns:
            The weights.

        Raises:
            FormatError: If no such encoder reads what these weights read.
        """
        name, own = self.fit.get("game"), self.encoder_version
        is_same_game = name == game.name
        source = self.check_fit(game) if is_same_game else encoder_for(load(str(name)), own)
        versions = [own] if is_same_game else range(1, len(parts_of(game.name).encoders) + 1)
        for number in [version] if version else versions:
            target = encoder_for(game, number)
            is_movable = is_same_game or source.fits_any_board
            if is_movable and source.kernel in (target.kernel, *target.extends):
                tensors = self.tensors
                for key, size in ("trunk_1", target.summary_size), ("action_1", target.row_size):
                    tensors[key] = np.pad(tensors[key], ((0, size - len(tensors[key])), (0, 0)))
                return self.from_tensors(tensors, fit_of(game, number), self.about)
        wanted = f"{game.name}'s encoder {version}" if version else f"any of {game.name}'s"
        raise FormatError(
            f"These weights read {name}'s encoder {own}, which is not the start of {wanted}."
        )

    def _check_labels(self, labels: Mapping[str, Any]) -> None:
        for what, wanted in labels.items():
            if self.fit.get(what) != wanted:
                raise FormatError(
                    f"These weights are for another {what}: {self.fit.get(what)!r}, "
                    f"not {wanted!r}. "
                    "Train for this one with `pharaoh-gym train`, and give ppo:weights=FILE."
                )
