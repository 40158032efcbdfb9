"""The agent `llm`: a language model behind an OpenAI-compatible server."""

import os
import re
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field

from pharaoh_agents.text.agent import Conduct, Message, Reply, TextAgent
from pharaoh_gym import AgentUnavailableError, ArgumentError, Game, View
from pharaoh_gym.agent import NamedAgent
from pharaoh_gym.errors import require_extra

_USUAL_KEY_VARIABLE = "OPENAI_API_KEY"
_NO_KEY = "none"  # The client insists on a key, and a local server ignores it.
_SHORTEST_SECRET = 8  # Shorter keys are placeholders, and blanking "x" would garble replies.
_LONGEST_REASON = 400
_SAMPLING = {"temperature", "max_tokens", "max_completion_tokens", "reasoning_effort"}


class Llm(NamedAgent):
    """A `TextAgent` that asks the server at `url`. It has no default address."""

    class Parameters(Conduct):
        """Those of `TextAgent`, the server's, and the sampling settings, which are passed on."""

        model: str = Field(min_length=1)
        url: str
        key_variable: str | None = None
        timeout: float = Field(default=300, gt=0, le=86_400)
        retries: int = Field(default=4, ge=0, le=100)
        temperature: float | None = Field(default=None, ge=0, allow_inf_nan=False)
        max_tokens: int | None = Field(default=None, ge=1)
        max_completion_tokens: int | None = Field(default=None, ge=1)
        reasoning_effort: str | None = None

    def __init__(self, game: Game, seed: int | None = None, **parameters: Any) -> None:
        require_extra("llm", "openai")
        self._agent: TextAgent | None = None
        super().__init__(game, seed, **parameters)
        conduct = {name: getattr(self.parameters, name) for name in Conduct.model_fields}
        self._agent = TextAgent(_Server(self.parameters), seed=seed, **conduct)

    @property
    def counters(self) -> dict[str, int]:
        """As `TextAgent.counters`."""
        assert self._agent
        return self._agent.counters

    def reset(self, seed: int | None = None) -> None:
        """As `TextAgent.reset`."""
        if self._agent:
            self._agent.reset(seed)

    def act(self, view: View) -> int:
        """As `TextAgent.act`."""
        self.check_turn(view)
        assert self._agent
        return self._agent.act(view)


class _Server:
    """A reply function. The key is read where it is used, so that no copy or pickle holds it."""

    def __init__(self, parameters: Llm.Parameters) -> None:
        _check_url(parameters.url)
        self._parameters = parameters
        self._key()
        self._client: Any = None

    def __call__(self, messages: list[Message]) -> Reply:
        import openai

        chosen = self._parameters
        if self._client is None:
            self._client = openai.OpenAI(
                base_url=chosen.url,
                api_key=self._key(),
                timeout=chosen.timeout,
                max_retries=chosen.retries,
            )
        sampling = chosen.model_dump(include=_SAMPLING, exclude_none=True)
        try:
            answer = self._client.chat.completions.create(
                model=chosen.model, messages=messages, **sampling
            )
            return self._read(answer)
        except openai.APIConnectionError as failure:
            reason = f"does not answer: {failure.__cause__ or failure}"
        except openai.OpenAIError as failure:
            reason = f"refuses the request: {failure}"
        except (AttributeError, LookupError, TypeError, ValueError):
            reason = "does not answer with a chat completion. Most addresses end in /v1"
        # Out here, the error has no context that could show the key in a traceback.
        reason = self._without_key(reason)[:_LONGEST_REASON].rstrip(".")
        raise AgentUnavailableError(f"The server at {chosen.url} {reason}.")

    def _read(self, answer: Any) -> Reply:
        text = answer.choices[0].message.content or ""
        if not isinstance(text, str):
            raise TypeError("The content is no text.")
        counts = (getattr(answer.usage, key, 0) for key in ("prompt_tokens", "completion_tokens"))
        return Reply(self._without_key(text), *(max(int(count or 0), 0) for count in counts))

    def _key(self) -> str:
        named = self._parameters.key_variable
        key = os.environ.get(named or _USUAL_KEY_VARIABLE, "").strip()
        if named and not key:  # Its value is not shown, as it may be a key given by mistake.
            raise ArgumentError("key_variable must name an environment variable that is set.")
        if not re.fullmatch(r"[!-~]*", key):
            raise ArgumentError(
                f"The key in {named or _USUAL_KEY_VARIABLE} has a space or a character "
                "that is not ASCII."
            )
        return key or _NO_KEY

    def _without_key(self, text: str) -> str:
        key = self._client.api_key
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_client": None}


def _check_url(url: str) -> None:
    """The messages leave the address out, as a wrong one may hold a secret."""
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not url.isprintable() or " " in url:
        raise ArgumentError("The url must be a server's address, as in http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ArgumentError(
            "The url appears in reports, so it may hold no password and no query. "
            f"Put the key in the environment variable {_USUAL_KEY_VARIABLE}."
        )
