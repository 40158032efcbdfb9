"""An agent that plays by reading descriptions and writing moves."""

import copy
import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from pharaoh_agents.text.conversation import (
    INSTRUCTIONS,
    MOST_ATTEMPTS,
    Conversation,
    Message,
    Reply,
    as_reply,
)
from pharaoh_agents.text.reading import Moves, rehearse
from pharaoh_agents.text.transcripts import Transcript
from pharaoh_gym import AgentUnavailableError, ArgumentError, IllegalMoveError, View, checks
from pharaoh_gym.agent import Fallback
from pharaoh_gym.agent.base import check_turn

_NO_MOVE = {"stop": "illegal_replies", "length": "cut_off_replies", "refusal": "refusals"}
"""The counter of a reply that holds no move, by how the reply ended."""
_COUNTERS = ("calls", "prompt_tokens", "reply_tokens", *_NO_MOVE.values(), "failures")


class Conduct(checks.Schema):
    """How a text agent treats its model. `TextAgent` says what each setting does."""

    attempts: int = Field(default=3, ge=1, le=MOST_ATTEMPTS)
    fallback: Literal["random", "forfeit"] = "forfeit"
    instructions: str = INSTRUCTIONS
    transcripts: Annotated[Path | None, Field(strict=False)] = None


class TextAgent:
    """Plays any game through a function from chat messages to a reply.

    Each decision is a fresh conversation: the rules as the system message, and then
    `view.describe()`. A forced move costs no call, and a whole offer or discard costs one.

    Args:
        reply: Takes a list of `{"role", "content"}` dicts, and returns a string or a `Reply`. If it
            raises `ConnectionError`, `TimeoutError` or `AgentUnavailableError`, a run stops.
        attempts: How often to ask for one decision, from 1 to 20. Each illegal reply is explained.
        fallback: What follows the last attempt: a "forfeit", or a "random" legal move, which
            tables and reports mark as not the model's own.
        instructions: What the system message says after the rules.
        transcripts: A folder in which to keep every conversation.
        seed: Fixes the random moves. None draws a fresh one.
        fingerprint: Any value that names the model. A stored run then resumes if this is the same,
            whatever else has changed in `reply`.

    Attributes:
        counters: Running totals of `calls`, `prompt_tokens`, `reply_tokens`, `illegal_replies`,
            `cut_off_replies`, `refusals` and `failures`, which are the decisions that used up
            their attempts.

    Raises:
        ArgumentError: An argument is wrong.
    """

    version = 1
    _fingerprint: object = None

    def __init__(
        self,
        reply: Callable[[list[Message]], str | Reply],
        *,
        attempts: int = 3,
        fallback: Literal["random", "forfeit"] = "forfeit",
        instructions: str = INSTRUCTIONS,
        transcripts: str | os.PathLike[str] | None = None,
        seed: int | None = None,
        fingerprint: object = None,
    ) -> None:
        if not callable(reply):
            raise ArgumentError(
                f"TextAgent needs a function from messages to a reply, not {type(reply).__name__}."
            )
        self._reply, self._fingerprint = reply, fingerprint
        settings = {
            "attempts": attempts,
            "fallback": fallback,
            "instructions": instructions,
            "transcripts": transcripts,
        }
        self._conduct = checks.parse(Conduct, settings, "TextAgent argument")
        self.counters = dict.fromkeys(_COUNTERS, 0)
        self.reset(seed)

    @property
    def fingerprint(self) -> object:
        """What must be the same for a run to resume: the settings, and the model."""
        model = self._reply if self._fingerprint is None else self._fingerprint
        return self._conduct.model_dump(exclude={"transcripts"}), model

    def reset(self, seed: int | None = None) -> None:
        """Start the random moves anew, and a new transcript. The counters run on.

        Args:
            seed: Fixes the random moves. None draws a fresh one.
        """
        folder = self._conduct.transcripts
        self._chance = random.Random(checks.seed_bits(seed))
        self._transcript = Transcript(folder) if folder else None
        self._planned: dict[bytes, int] = {}

    def act(self, view: View) -> int:
        """Choose a move for the seat that is to move.

        Args:
            view: What that seat sees.

        Returns:
            A legal action.

        Raises:
            IllegalMoveError: No reply was legal, and the fallback is "forfeit".
            AgentUnavailableError: The model cannot be reached.
        """
        check_turn(view)
        legal = view.legal_actions()
        planned = self._planned.pop(_moment(view), None)
        if planned is not None:
            return planned
        return legal[0] if len(legal) == 1 else self._decide(view)

    def finish_game(
        self,
        *,
        seat: int,
        reward: float | None,
        ending: str | None = None,
        number: int | None = None,
        run: str | None = None,
    ) -> None:
        """Write a game's result into the transcript of one seat's decisions since the last game.

        The arena, the benchmark and `collect` call this themselves.

        Args:
            seat: The seat that this agent played.
            reward: What the game paid that seat, or None after a forfeit.
            ending: How the game ended.
            number: The game's number in its run.
            run: A name for the run, which tells apart games that have the same number.

        Raises:
            AgentUnavailableError: The transcript cannot be written.
        """
        if self._transcript:
            self._transcript.finish(seat, run=run, number=number, ending=ending, reward=reward)

    def _decide(self, view: View) -> int:
        attempts = self._conduct.attempts
        conversation = Conversation(view, self._conduct.instructions, attempts)
        while conversation.attempts_left:
            reply = self._ask(conversation.messages)
            if moves := conversation.hear(reply):
                _, *later = rehearse(moves, view)
                self._planned |= {_moment(then): action for then, action in later}
                self._note(conversation, moves, failed=False)
                return view.action(moves[0])
            self._count(_NO_MOVE[reply.finish_reason])

        self._count("failures")
        if self._conduct.fallback == "forfeit":
            self._note(conversation, (), failed=True)
            raise IllegalMoveError(f"No legal move in {attempts} replies. {conversation.fault}")
        move = self._chance.choice(view.legal_moves())
        self._note(conversation, (move,), failed=True)
        return Fallback(view.action(move))

    def _ask(self, messages: list[Message]) -> Reply:
        try:
            reply = as_reply(self._reply(messages))
        except (ConnectionError, TimeoutError) as failure:
            raise AgentUnavailableError(f"The model cannot be reached: {failure}") from failure
        self._count("calls")
        self._count("prompt_tokens", checks.whole_number(reply.prompt_tokens, "prompt_tokens"))
        self._count("reply_tokens", checks.whole_number(reply.reply_tokens, "reply_tokens"))
        return reply

    def _count(self, name: str, rise: int = 1) -> None:
        self.counters[name] = self.counters.get(name, 0) + rise  # Older pickles lack some names.

    def _note(self, conversation: Conversation, moves: Moves, *, failed: bool) -> None:
        if self._transcript:
            view = conversation.view
            place = {"game": view.game.name, "seat": view.seat, "ply": len(view.history)}
            self._transcript.add(
                **place, messages=conversation.transcript, moves=moves, failed=failed
            )

    def __deepcopy__(self, memo: dict[int, Any]) -> "TextAgent":
        # The arena copies its entrants, and the function may hold a client or a whole model.
        memo[id(self._reply)] = self._reply
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin


def _moment(view: View) -> bytes:
    """A name for one decision, as one agent may play many games at once."""
    return bytes([view.seat]) + view.observation.tobytes()
