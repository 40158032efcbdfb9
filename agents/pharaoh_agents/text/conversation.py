"""One decision as a chat: the prompt, the replies, and the reasons for asking again."""

from typing import Literal, NamedTuple, TypeAlias, get_args

from pharaoh_agents.text.reading import Moves, read_moves
from pharaoh_agents.text.thoughts import without_thoughts
from pharaoh_gym import ArgumentError, IllegalMoveError, View
from pharaoh_gym.errors import unknown

Message: TypeAlias = dict[str, str]
"""A "role", which is "system", "user" or "assistant", and its "content"."""
FinishReason: TypeAlias = Literal["stop", "length", "refusal"]

INSTRUCTIONS = (
    "You are playing this game, and want to win. Each message describes your position and lists "
    'your legal moves. Think briefly if you like. End your reply with a line "Move: " and one move.'
)
"""What the system message says after the rules, unless you give other instructions."""
MOST_ATTEMPTS = 20

_ASK = "Which of your legal moves do you play?"  # Unasked, a small model retells the position.
_ASK_AGAIN = (
    'Nothing was played. End your reply with a line "Move: " and one of your legal moves, '
    "with nothing after it."
)
_NO_ANSWER = {
    "length": "The reply was cut off at the limit of tokens, so be briefer.",
    "refusal": "The reply was a refusal.",
}


class Reply(NamedTuple):
    """A model's answer with its cost and how it ended. It may stand in place of a string.

    Attributes:
        text: What the model said.
        prompt_tokens: How many tokens it read.
        reply_tokens: How many it wrote.
        finish_reason: "stop" for a whole reply, "length" for one that was cut off at a limit of
            tokens, or "refusal". Only a whole reply can hold a move.
    """

    text: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    finish_reason: FinishReason = "stop"


def as_reply(answer: object) -> Reply:
    """A string or a `Reply` from a user, checked."""
    reply = answer if isinstance(answer, Reply) else Reply(answer)  # type: ignore[arg-type]
    if not isinstance(reply.text, str):
        raise ArgumentError(f"A reply is a string or a Reply, not {type(reply.text).__name__}.")
    if reply.finish_reason not in get_args(FinishReason):
        raise ArgumentError(unknown("finish_reason", reply.finish_reason, get_args(FinishReason)))
    # Half an emoji could be neither sent back nor stored.
    return reply._replace(text=reply.text.encode(errors="replace").decode())


def build_messages(view: View, instructions: str = INSTRUCTIONS) -> list[Message]:
    """Build the prompt for one decision.

    Args:
        view: What the seat sees.
        instructions: What the system message says after the rules.

    Returns:
        A system message with the rules, and a user's message with the position. If the seat is to
        move, that message asks for a move.

    Raises:
        ArgumentError: `view` is no view.
    """
    if not isinstance(view, View):
        raise ArgumentError(f"A prompt is made from state.view(seat), not {type(view).__name__}.")
    question = f"\n\n{_ASK}" if view.legal_actions() else ""
    rules = f"{view.game.rules_text}\n\n{instructions}"
    return [_said("system", rules), _said("user", view.describe() + question)]


class Conversation:
    """What is said for one decision. `TextAgent` and the text environments all go through this."""

    def __init__(self, view: View, instructions: str, attempts: int) -> None:
        self.view, self.attempts_left = view, attempts
        self.fault: str | None = None
        """Why the latest reply was no move."""
        self.transcript = build_messages(view, instructions)
        """All that was said, thoughts included."""
        self._messages = list(self.transcript)

    @property
    def messages(self) -> list[Message]:
        """A copy of what the model is to read next. It has none of the model's thoughts."""
        return [dict(message) for message in self._messages]

    def hear(self, reply: Reply) -> Moves:
        """The moves that `reply` chooses. If there are none, the messages now end with why."""
        self.attempts_left -= 1
        self.transcript.append(_said("assistant", reply.text))
        self.fault = _NO_ANSWER.get(reply.finish_reason)
        if self.fault is None:
            try:
                return read_moves(reply.text, self.view)
            except IllegalMoveError as failure:
                self.fault = str(failure)
        # All of a cut-off reply may be a thought that the chat template opened.
        said = "" if reply.finish_reason == "length" else without_thoughts(reply.text)
        self._messages.append(_said("assistant", said or "(nothing)"))  # Servers refuse empty ones.
        if self.attempts_left:
            self._messages.append(_said("user", f"{self.fault} {_ASK_AGAIN}"))
            self.transcript.append(self._messages[-1])
        else:
            self._messages.append(_said("user", f"{self.fault} You have lost the game."))
        return ()


def _said(role: str, content: str) -> Message:
    return {"role": role, "content": content}
