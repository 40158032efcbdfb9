"""An agent that plays by reading descriptions and writing moves."""

import copy
import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import Field

from pharaoh_agents.text.reading import Moves, read_moves
from pharaoh_agents.text.transcripts import Transcript
from pharaoh_gym import AgentUnavailableError, ArgumentError, IllegalMoveError, View, checks
from pharaoh_gym.agent.base import check_turn

Message: TypeAlias = dict[str, str]
"""A "role", which is "system", "user" or "assistant", and its "content"."""

INSTRUCTIONS = (
    "You are playing this game, and want to win. Each message describes your position and lists "
    'your legal moves. Think briefly if you like. End your reply with a line "Move: " and one move.'
)
_ASK = "Which of your legal moves do you play?"  # Unasked, a small model retells the position.
_ASK_AGAIN = 'Nothing was played. End your reply with a line "Move: " and one of your legal moves.'
_COUNTERS = ("calls", "prompt_tokens", "reply_tokens", "illegal_replies", "failures")
MOST_ATTEMPTS = 20


class Reply(NamedTuple):
    """A model's answer with its cost. A reply function may return this in place of a string.

    Attributes:
        text: What the model said.
        prompt_tokens: How many tokens it read.
        reply_tokens: How many it wrote.
    """

    text: str
    prompt_tokens: int = 0
    reply_tokens: int = 0


class Conduct(checks.Schema):
    """How a text agent treats its model. `TextAgent` says what each setting does."""

    attempts: int = Field(default=3, ge=1, le=MOST_ATTEMPTS)
    fallback: Literal["random", "forfeit"] = "random"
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
        fallback: What follows the last attempt: a "random" legal move, or a "forfeit".
        instructions: What the system message says after the rules.
        transcripts: A folder in which to keep every conversation.
        seed: Fixes the random moves. None draws a fresh one.

    Attributes:
        counters: Running totals of `calls`, `prompt_tokens`, `reply_tokens`, `illegal_replies`
            and `failures`, which are the decisions that used up their attempts.

    Raises:
        ArgumentError: An argument is wrong.
    """

    version = 1

    def __init__(
        self,
        reply: Callable[[list[Message]], str | Reply],
        *,
        attempts: int = 3,
        fallback: Literal["random", "forfeit"] = "random",
        instructions: str = INSTRUCTIONS,
        transcripts: str | os.PathLike[str] | None = None,
        seed: int | None = None,
    ) -> None:
        if not callable(reply):
            raise ArgumentError(
                f"TextAgent needs a function from messages to a reply, not {type(reply).__name__}."
            )
        self._reply = reply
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
        """What must be the same for a run to resume: the settings, and the function's own code."""
        # What the function refers to is left out, as a client changes with every request.
        code = getattr(self._reply, "__code__", type(self._reply).__qualname__)
        return self._conduct.model_dump(exclude={"transcripts"}), code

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

    def _decide(self, view: View) -> int:
        rules = f"{view.game.rules_text}\n\n{self._conduct.instructions}"
        messages = [_said("system", rules), _said("user", f"{view.describe()}\n\n{_ASK}")]
        fault = None
        for _ in range(self._conduct.attempts):
            if fault:
                messages.append(_said("user", f"{fault} {_ASK_AGAIN}"))
            text = self._ask(messages)
            messages.append(_said("assistant", text or "(nothing)"))  # Servers refuse empty ones.
            try:
                moves = read_moves(text, view)
                self._planned |= _rehearse(moves, view)
            except IllegalMoveError as failure:
                self.counters["illegal_replies"] += 1
                fault = failure
            else:
                self._note(view, messages, moves, failed=False)
                return view.action(moves[0])

        self.counters["failures"] += 1
        if self._conduct.fallback == "forfeit":
            self._note(view, messages, (), failed=True)
            raise IllegalMoveError(f"No legal move in {self._conduct.attempts} replies. {fault}")
        move = self._chance.choice(view.legal_moves())
        self._note(view, messages, (move,), failed=True)
        return view.action(move)

    def _ask(self, messages: list[Message]) -> str:
        try:
            answer = self._reply([dict(message) for message in messages])
        except (ConnectionError, TimeoutError) as failure:
            raise AgentUnavailableError(f"The model cannot be reached: {failure}") from failure
        reply = answer if isinstance(answer, Reply) else Reply(answer)
        if not isinstance(reply.text, str):
            raise ArgumentError(
                f"A reply function returns a string or a Reply, not {type(reply.text).__name__}."
            )
        self.counters["calls"] += 1
        self.counters["prompt_tokens"] += checks.whole_number(reply.prompt_tokens, "prompt_tokens")
        self.counters["reply_tokens"] += checks.whole_number(reply.reply_tokens, "reply_tokens")
        return reply.text.encode(errors="replace").decode()  # Half an emoji cannot be sent back.

    def _note(self, view: View, messages: list[Message], moves: Moves, *, failed: bool) -> None:
        if self._transcript:
            place = {"game": view.game.name, "seat": view.seat, "ply": len(view.history)}
            self._transcript.add(**place, messages=messages, moves=moves, failed=failed)

    def __deepcopy__(self, memo: dict[int, Any]) -> "TextAgent":
        # The arena copies its entrants, and the function may hold a client or a whole model.
        memo[id(self._reply)] = self._reply
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin


def _said(role: str, content: str) -> Message:
    return {"role": role, "content": content}


def _moment(view: View) -> bytes:
    """A name for one decision, as one agent may play many games at once."""
    return bytes([view.seat]) + view.observation.tobytes()


def _rehearse(moves: Moves, view: View) -> dict[bytes, int]:
    """Try the moves in an imagined world. Returns the later ones by when they will be asked for."""
    world, planned = view.resample(seed=0), {}
    for step, move in enumerate(moves):
        if world.to_move != view.seat:
            raise IllegalMoveError(f"That is {len(moves)} moves, and you have only {step}.")
        if step and len(world.legal_actions()) > 1:
            planned[_moment(world.view(view.seat))] = world.action(move)
        try:
            world.play(move)
        except IllegalMoveError as failure:
            if not step:
                raise
            raise IllegalMoveError(f"After {', '.join(moves[:step])}: {failure}") from None
    return planned
