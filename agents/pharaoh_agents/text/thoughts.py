"""Leaving a model's marked thoughts out of its reply."""

import re

_TAGS = (
    "think",
    "thinking",
    "thought",
    "thoughts",
    "reason",
    "reasoning",
    "reflection",
    "analysis",
    "scratchpad",
    "inner_monologue",
    "seed:think",
)
_BRACKETS = (("<", ">"), ("[", "]"), ("◁", "▷"))
_CLOSERS = {
    **{f"{left}{tag}{right}": f"{left}/{tag}{right}" for tag in _TAGS for left, right in _BRACKETS},
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel|>analysis<|message|>": "<|channel|>final<|message|>",
    "<|channel>thought": "<channel|>",
}
"""The mark that ends a thought, by the mark that begins it."""
_BARE_CLOSER = "assistantfinal"  # What is left of those channels when special tokens are dropped.
_MARK = re.compile(
    "|".join(map(re.escape, [*_CLOSERS, *_CLOSERS.values(), _BARE_CLOSER])),
    re.IGNORECASE | re.ASCII,
)
_LOOSE_TAG = re.compile(rf"< ?(/?) ?({'|'.join(_TAGS)})(?: [^<>\n]{{0,80}})?>", re.IGNORECASE)
# A thought may hold fences of its own, so it reaches to the last one.
_FENCED = re.compile(r"```(?:think|thought|reasoning)(?:.*```|.*)", re.IGNORECASE | re.DOTALL)


def without_thoughts(reply: str) -> str:
    """What `reply` says outside its thoughts. A reply that ends inside a thought says nothing."""
    reply = _LOOSE_TAG.sub(r"<\1\2>", reply)
    said, start, awaited = [], 0, None
    for found in _MARK.finditer(reply):
        mark = found[0].lower()
        if mark == awaited:
            start, awaited = found.end(), None
        elif awaited is None and mark in _CLOSERS:
            said.append(reply[start : found.start()])
            awaited = _CLOSERS[mark]
        elif awaited is None:  # Many chat templates open the thought themselves, in the prompt.
            said, start = [], found.end()
    return "" if awaited else _FENCED.sub("", "\n".join([*said, reply[start:]])).strip()
