"""The agent `llm`: a language model behind an OpenAI-compatible server."""

import contextlib
import time
from collections.abc import Mapping
from typing import Any

from pydantic import Field

from pharaoh_agents.text import access
from pharaoh_agents.text.agent import Conduct, TextAgent
from pharaoh_agents.text.completions import ServerError, read_completion
from pharaoh_agents.text.context_window import Counted, check_whole
from pharaoh_agents.text.conversation import Message, Reply
from pharaoh_gym import AgentUnavailableError, Game, View
from pharaoh_gym.agent import NamedAgent
from pharaoh_gym.errors import require_extra

_SHORTEST_SECRET = 8  # Shorter keys are placeholders, and blanking "x" would garble replies.
_LONGEST_REASON = 400
_SAMPLING = {"temperature", "max_tokens", "max_completion_tokens", "reasoning_effort"}
_RATE_LIMIT_SECONDS_A_RETRY = 300
_LONGEST_PAUSE = 60  # Most limits are by the minute.


class Llm(NamedAgent):
    """A `TextAgent` that asks the server at `url`. It has no default address."""

    incidental_parameters = frozenset({"timeout", "retries", "key_variable", "transcripts"})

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

    def finish_game(self, **result: Any) -> None:
        """As `TextAgent.finish_game`."""
        assert self._agent
        self._agent.finish_game(**result)


class _Server:
    """A reply function. The key is read where it is used, so that no copy or pickle holds it."""

    _previous: Counted | None = None

    def __init__(self, parameters: Llm.Parameters) -> None:
        access.check_url(parameters.url)
        access.key_for(parameters.url, parameters.key_variable)
        self._parameters = parameters
        self._client: Any = None

    def __call__(self, messages: list[Message]) -> Reply:
        import openai

        try:
            return self._whole_reply(messages)
        except ServerError as failure:
            reason = str(failure)
        except openai.APIConnectionError as failure:
            reason = f"does not answer: {failure.__cause__ or failure}"
        except openai.AuthenticationError as failure:
            has_key = self._client.api_key != access.NO_KEY
            advice = "" if has_key else ", and was sent no key. Name one with key_variable"
            reason = f"refuses the request{advice}: {failure}"
        except openai.OpenAIError as failure:
            reason = f"refuses the request: {failure}"
        # Out here, the error has no context that could show the key in a traceback.
        reason = self._without_key(reason)[:_LONGEST_REASON].rstrip(".")
        raise AgentUnavailableError(f"The server at {self._parameters.url} {reason}.")

    def _whole_reply(self, messages: list[Message]) -> Reply:
        reply = self._patient_reply(messages)
        prompt = Counted(messages, reply.prompt_tokens)
        test = check_whole(prompt, self._previous, self._patient_reply) or Reply("")
        self._previous = prompt
        return reply._replace(
            text=self._without_key(reply.text),
            prompt_tokens=reply.prompt_tokens + test.prompt_tokens,
            reply_tokens=reply.reply_tokens + test.reply_tokens,
        )

    def _patient_reply(self, messages: list[Message]) -> Reply:
        """Wait out a rate limit, which outlasts the client's own retries."""
        import openai

        patience: float = self._parameters.retries * _RATE_LIMIT_SECONDS_A_RETRY
        pause = 1
        while True:
            try:
                return self._reply(messages)
            except openai.RateLimitError as limit:
                seconds = max(pause, _retry_after(limit.response.headers))
                if seconds > patience or limit.code == "insufficient_quota":
                    raise
            time.sleep(seconds)
            patience, pause = patience - seconds, min(2 * pause, _LONGEST_PAUSE)

    def _reply(self, messages: list[Message]) -> Reply:
        chosen = self._parameters
        self._client = self._client or _connect(chosen)
        sampling = chosen.model_dump(include=_SAMPLING, exclude_none=True)
        response = self._client.chat.completions.with_raw_response.create(
            model=chosen.model, messages=messages, **sampling
        )
        return read_completion(response.text)

    def _without_key(self, text: str) -> str:
        key = self._client.api_key
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_client": None, "_previous": None}


def _connect(chosen: Llm.Parameters) -> Any:
    import openai

    key = access.key_for(chosen.url, chosen.key_variable)
    return openai.OpenAI(
        base_url=chosen.url,
        api_key=key,
        default_headers=access.headers_for(chosen.url, key),
        timeout=chosen.timeout,
        max_retries=chosen.retries,
    )


def _retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that the server asks for, or 0."""
    with contextlib.suppress(ValueError):
        return float(headers.get("retry-after", 0))
    return 0
