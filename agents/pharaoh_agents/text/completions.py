"""Telling a model's answer from its server's trouble, in what the chat API sends back."""

import json
from typing import Any

from pharaoh_agents.text.conversation import FinishReason, Reply

_WHOLE = (
    "",
    "stop",
    "eos",
    "eos_token",
    "end_turn",
    "stop_sequence",
    "tool_calls",
    "function_call",
)
_FINISH_REASONS: dict[str, FinishReason] = {
    **dict.fromkeys(_WHOLE, "stop"),
    **dict.fromkeys(("length", "max_tokens", "model_length"), "length"),
    **dict.fromkeys(("content_filter", "refusal"), "refusal"),
}
"""By what OpenAI and compatible servers call them. Any other means that the server gave up."""


class ServerError(Exception):
    """The server failed. The message continues the words "The server at ..."."""


def read_completion(body: str) -> Reply:
    """The reply in the JSON body of a response with status 200, or else `ServerError`."""
    try:
        return _read(json.loads(body))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ServerError(
            "does not answer with a chat completion. Most addresses end in /v1"
        ) from None


def _read(body: Any) -> Reply:
    if error := body.get("error") or body["choices"][0].get("error"):
        raise ServerError(f"reports an error: {error}")
    choice, usage = body["choices"][0], body.get("usage") or {}
    stated = choice.get("finish_reason") or ""
    if stated.lower() not in _FINISH_REASONS:
        raise ServerError(f"did not finish its reply: the finish_reason is {stated!r}")
    text, refusal = _texts(choice["message"])
    counts = (max(int(usage.get(key) or 0), 0) for key in ("prompt_tokens", "completion_tokens"))
    finish_reason = "refusal" if refusal else _FINISH_REASONS[stated.lower()]
    return Reply(refusal or text, next(counts), next(counts), finish_reason)


def _texts(message: Any) -> tuple[str, str]:
    """What the message says, and its refusal. Parts of other types, such as thoughts, are left."""
    content = message.get("content") or ""
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    parts = [*parts, {"type": "refusal", "refusal": message.get("refusal") or ""}]
    text, refusal = (
        "".join(part[kind] for part in parts if part["type"] == kind)
        for kind in ("text", "refusal")
    )
    return text, refusal
