"""Noticing that a server has dropped part of a prompt, from its own counts of tokens.

The server's tokenizer is unknown, so no single count proves a cut. A count that looks like one is
put to the test: the prompt is sent again with more words, and the count must change.
"""

from collections.abc import Callable
from typing import NamedTuple

from pharaoh_agents.text.completions import ServerError
from pharaoh_agents.text.conversation import Message, Reply

_SMALLEST_WINDOW = 256  # A lower count leaves out cached tokens, or is a placeholder.
_WINDOW_STEP, _WINDOW_SLACK = 1024, 8  # A cut prompt has about a window's size, or half of it.
_MOST_CHARACTERS_A_TOKEN = 5
_PADDING_WORDS = 64


class Counted(NamedTuple):
    """A prompt, and how many tokens the server says that it read."""

    messages: list[Message]
    tokens: int


def check_whole(
    prompt: Counted, previous: Counted | None, ask: Callable[[list[Message]], Reply]
) -> Reply | None:
    """Raise `ServerError` if the prompt was cut. Returns the reply to the test, if it took one."""
    if prompt.tokens < _SMALLEST_WINDOW:
        return None
    if previous and _lost_a_message(prompt, previous):
        raise _cut(prompt)
    if not _looks_cut(prompt, previous):
        return None
    *start, last = prompt.messages
    test = ask([*start, last | {"content": last["content"] + " wait" * _PADDING_WORDS}])
    # A count that falls is from a server that leaves out the tokens that it has cached.
    if abs(test.prompt_tokens - prompt.tokens) < _PADDING_WORDS // 2:
        raise _cut(prompt)
    return test


def _lost_a_message(prompt: Counted, previous: Counted) -> bool:
    """Whether a retry counts fewer tokens than the chat that it continues, rules included."""
    rules = len(prompt.messages[0]["content"]) / _MOST_CHARACTERS_A_TOKEN
    return prompt.messages[:-2] == previous.messages and rules <= prompt.tokens < previous.tokens


def _looks_cut(prompt: Counted, previous: Counted | None) -> bool:
    size = _characters(prompt)
    return (
        (prompt.tokens + _WINDOW_SLACK) % _WINDOW_STEP <= 2 * _WINDOW_SLACK
        or prompt.tokens * _MOST_CHARACTERS_A_TOKEN < size
        or bool(previous and prompt.tokens == previous.tokens and size != _characters(previous))
    )


def _characters(prompt: Counted) -> int:
    return sum(len(message["content"]) for message in prompt.messages)


def _cut(prompt: Counted) -> ServerError:
    return ServerError(
        f"cuts the prompt: it read only {prompt.tokens:,} tokens of {_characters(prompt):,} "
        "characters. Give it a context window of 16,384 tokens or more. For Ollama, set "
        "OLLAMA_CONTEXT_LENGTH=16384 where it starts"
    )
