"""Finding the final answer of a reply. Nothing here knows a game's moves."""

import contextlib
import json
import re
from typing import NamedTuple

_READ_CHARACTERS = 50_000  # At the reply's end.
_MOST_JSON_STARTS = 20

_NOUN = r"(?:(?:my|the) )?(?:(?:final|best|chosen) )?(?:move|answer|action|choice)"
_BULLET = r"[#>\- ]*(?:\d+[.)] )?"
_LABEL = re.compile(rf"(?:^{_BULLET}|(?<=[.!?] )){_NOUN} ?:", re.MULTILINE)
_LEAD_IN = re.compile(
    rf"{_BULLET}(?:{_NOUN} ?: )?(?:(?:so|thus|hence|therefore),? )?"
    rf"(?:{_NOUN}(?: is)?|i(?: will|'ll)? (?:choose|play))? ?:? ?"
)
_SENTENCE_START = re.compile(r"^|(?<=[.!?] )", re.MULTILINE)
_DOUBT = (
    r"(?:\b(?:not|cannot|never|avoid|refuse|reject\w*|instead of|example|might|could|bad|wrong)\b"
    r"|n't\b)"
)
_WITHHELD = re.compile(
    rf"(?:{_DOUBT}(?:[^,.;\n]*(?::| is| be)|(?: \w+)? (?:play|choose|do|say)(?: this)?)"
    r"|\b(?:or|and|then|not|either|e\.g\.)[,:]?)\Z"
)
"""Words that lead up to an answer, and show that it is denied or only one of several."""

_FENCE = re.compile(r"```(?:[a-z]+(?=\n(?!\s*```)))?")
_SPECIAL_TOKEN = re.compile(r"<\|\w+\|>|</s>|<end_of_turn>")
_LATEX_FONT = re.compile(r"\\(?:text|math)[a-z]{0,2} ?\{([^{}]*)\}")
_LATEX_SPACE = re.compile(r"\\[ ,;\[\]()]|\\quad")
_MARKUP = str.maketrans(dict.fromkeys('_*`$"\u201c\u201d', " ") | {"\u2019": "'", "\uff1a": ":"})
_WRAPPINGS = {"\\boxed{": "}", "<answer>": "</answer>", "<move>": "</move>"}


class Answer(NamedTuple):
    """The end of a text that is marked as its answer, and what comes before that."""

    before: str
    text: str


def final_answers(said: str) -> list[str]:
    """The answer with which `said` ends, and then any answer that stands directly before it.

    Without a marked answer at its end, all of `said` is the answer.
    """
    text = _SPECIAL_TOKEN.sub("", _FENCE.sub("", said[-_READ_CHARACTERS:].lower()))
    last = _marked(text)
    if last is None:
        return [_plain(text)]
    if _WITHHELD.search(_plain(last.before)[-200:]):
        return []
    rival = _marked(last.before)
    return [_unwrapped(answer.text) for answer in (last, rival) if answer]


def _unwrapped(text: str) -> str:
    """Wrappings may nest once, as in "<answer>Move: end</answer>"."""
    inner = _marked(text)
    return _plain(text if inner is None or inner.before.strip() else inner.text)


def _marked(text: str) -> Answer | None:
    if found := _in_json(text.rstrip()):
        return _without_lead_in(found)
    text = _plain(text).rstrip(".! \n")
    for opener, closer in _WRAPPINGS.items():
        if opener in text and text.endswith(closer):
            before, _, inner = text.removesuffix(closer).rpartition(opener)
            return _without_lead_in(Answer(before, inner))
    labels = list(_LABEL.finditer(text))
    return Answer(text[: labels[-1].start()], text[labels[-1].end() :]) if labels else None


def _without_lead_in(answer: Answer) -> Answer | None:
    """A wrapping is an answer only if its sentence says no more than "my move is"."""
    *_, start = (found.start() for found in _SENTENCE_START.finditer(answer.before + " "))
    if not _LEAD_IN.fullmatch(_plain(answer.before[start:])):
        return None
    return Answer(answer.before[:start], answer.text)


def _in_json(text: str) -> Answer | None:
    starts = [found.start() for found in re.finditer(r'\{\s*"', text)] if text[-1:] == "}" else []
    for start in starts[-_MOST_JSON_STARTS:]:
        with contextlib.suppress(ValueError, RecursionError):
            pairs = json.loads(text[start:], object_pairs_hook=list)
            moves = {str(value) for key, value in pairs if re.fullmatch(_NOUN, _plain(key))}
            return Answer(text[:start], moves.pop()) if len(moves) == 1 else None
    return None


def _plain(text: str) -> str:
    """`text` without Markdown, LaTeX's fonts, quotes and spare spaces."""
    text = _LATEX_SPACE.sub(" ", _LATEX_FONT.sub(r"\1", text)).translate(_MARKUP)
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))
