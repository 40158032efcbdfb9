"""What a text agent and its model said, as JSON Lines."""

import json
import secrets
from pathlib import Path
from typing import Any

from pharaoh_gym import AgentUnavailableError, ArgumentError

TRANSCRIPT_FORMAT = "pharaoh-gym transcript"
TRANSCRIPT_VERSION = 1


class Transcript:
    """One file of its own in a folder that many agents and processes may share."""

    def __init__(self, folder: Path) -> None:
        self._path = folder.expanduser().absolute() / f"{secrets.token_hex(8)}.jsonl"
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as failure:
            raise ArgumentError(
                f"Cannot make the folder {folder} for transcripts: {failure.strerror}."
            ) from None

    def add(self, **decision: Any) -> None:
        """Append one decision as one line."""
        line = json.dumps({"format": TRANSCRIPT_FORMAT, "version": TRANSCRIPT_VERSION} | decision)
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(line + "\n")
        except OSError as failure:  # A full disk is not the agent's loss.
            raise AgentUnavailableError(f"Cannot write {self._path}: {failure.strerror}.") from None
