"""Games as environments of strings, for trainers that step a language model themselves."""

import copy
import string
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import create_shared_memory

from pharaoh_agents.text.conversation import (
    INSTRUCTIONS,
    MOST_ATTEMPTS,
    Conversation,
    Reply,
    as_reply,
)
from pharaoh_agents.text.reading import Moves, rehearse
from pharaoh_gym import ArgumentError, Game, State, View, checks
from pharaoh_gym.adapters.aec import AecEnv
from pharaoh_gym.adapters.common import ResetNeededError, chosen_game, not_started
from pharaoh_gym.adapters.episodes import FORFEIT_REWARD, Episodes, Seat
from pharaoh_gym.adapters.opponents import Opponents
from pharaoh_gym.adapters.rendering import Renderer, render_metadata

Info: TypeAlias = dict[str, Any]

_LONGEST_SAMPLE = 100


class AnyText(spaces.Text):
    """All strings, of any length and script. Its samples are short and printable."""

    def __init__(self) -> None:
        super().__init__(_LONGEST_SAMPLE, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    @property
    def is_np_flattenable(self) -> bool:
        return False


@create_shared_memory.register(AnyText)
def _refuse_shared_memory(*_: Any, **__: Any) -> None:
    raise ArgumentError("A prompt has no fixed size. Give AsyncVectorEnv shared_memory=False.")


class _Prompter:
    """What both environments say to a model, and tell its trainer."""

    def __init__(self, attempts: int, instructions: str) -> None:
        self._attempts = checks.whole_number(attempts, "attempts", 1, MOST_ATTEMPTS)
        if not isinstance(instructions, str):
            raise ArgumentError(f"instructions must be text, not {instructions!r:.80}.")
        self._instructions = instructions

    def begin(self, view: View) -> Conversation:
        return Conversation(view, self._instructions, self._attempts)


def _prompt(conversation: Conversation) -> str:
    return conversation.messages[-1]["content"]


def _info(conversation: Conversation, played: Moves = ()) -> Info:
    view = conversation.view
    return {
        "messages": conversation.messages,
        "legal_moves": view.legal_moves() if conversation.attempts_left else [],
        "seat": view.seat,
        "played": list(played),
    }


class TextEnv(gymnasium.Env[str, str | Reply]):
    """One seat of one game as text, for Gymnasium. A step takes a reply and gives a prompt.

    The prompts and the reading of replies are those of `TextAgent`. Forced moves are played for
    the model. A reply that holds no legal move changes nothing, and the next prompt says why.

    Args:
        game: A game's name, or a loaded `Game`.
        opponents: One agent for all other seats, or a list in the order of play after the model.
        seat: The model's seat, or "random" to draw one for each game.
        attempts: How many replies one decision may take, from 1 to 20. If none holds a legal move,
            the episode ends with reward -1.
        instructions: What the system message says after the rules.
        opening_moves: How many random moves start each game.
        render_mode: "ansi", "rgb_array", "human" or None.
        **options: The game's options, if it is given by name.

    Raises:
        ArgumentError: A setting or an option is unknown or out of range.
    """

    metadata = render_metadata()

    def __init__(
        self,
        game: str | Game,
        *,
        opponents: Opponents = "random",
        seat: Seat = "random",
        attempts: int = 3,
        instructions: str = INSTRUCTIONS,
        opening_moves: int = 0,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = chosen_game(game, options, TextEnv)
        self.observation_space, self.action_space = AnyText(), AnyText()
        self._renderer, self.render_mode = Renderer(render_mode), render_mode
        self._prompter = _Prompter(attempts, instructions)
        self._episodes = Episodes(
            self.game,
            1,
            opponents=opponents,
            seat=seat,
            skip_forced=True,
            opening_moves=opening_moves,
            on_illegal="raise",
            logged=True,
        )
        self._conversation: Conversation | None = None

    @property
    def game_state(self) -> State:
        """A copy of the game in play, with its history and its hidden cards."""
        if self._conversation is None:
            raise not_started()
        return self._episodes.seated.state(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, Info]:
        """Start a new game, and play on to the model's first decision.

        Args:
            seed: Fixes this game and those after it, with the opponents that were given by name.
            options: Ignored.

        Returns:
            The prompt, and an info. Its "messages" are the whole chat for the model: the rules,
            and then the prompt. It also has "legal_moves" and "seat".
        """
        if seed is not None:
            seed = checks.whole_number(seed, "A seed")
        super().reset(seed=seed)
        self._conversation = None
        self._episodes.reset(seed)
        conversation = self._begin_decision()
        return _prompt(conversation), _info(conversation)

    def step(self, action: str | Reply) -> tuple[str, float, bool, bool, Info]:
        """Read the model's reply, and play on to its next decision or the end.

        Args:
            action: The reply. Give `Reply(text, finish_reason="length")` for one that was cut off.

        Returns:
            The next prompt, the reward, terminated, truncated and an info. The info's "played" has
            the moves that the reply made, and is empty if it was illegal. At the end, the info also
            has "scores", "is_success" and "illegal_action".

        Raises:
            ArgumentError: The action is no text.
            ResetNeededError: No episode is running.
        """
        conversation, episodes = self._conversation, self._episodes
        if conversation is None:
            raise not_started()
        if episodes.is_over.item():
            raise ResetNeededError("The episode is over. Call reset() before the next step.")
        if moves := conversation.hear(as_reply(action)):
            self._conversation = None  # If an opponent fails, there is no decision to answer.
            for _, chosen in rehearse(moves, conversation.view):
                episodes.step([chosen])
            conversation = self._begin_decision()
        elif not conversation.attempts_left:
            episodes.seated.stop([True], forfeit=True)

        rewards, terminated, truncated = episodes.results()
        info = _info(conversation, moves)
        if episodes.is_over.item():
            endings = episodes.endings(np.zeros(1, np.int64))
            info |= {key: rows[0].tolist() for key, rows in endings.items()}
        return _prompt(conversation), rewards.item(), terminated.item(), truncated.item(), info

    def render(self) -> Any:
        return self._renderer.render(self.game_state)

    def close(self) -> None:
        self._renderer.close()

    def _begin_decision(self) -> Conversation:
        view = self._episodes.seated.state(0).view(self._episodes.seats.item())
        self._conversation = self._prompter.begin(view)
        if self.render_mode == "human":
            self.render()
        return self._conversation


class TextAecEnv(AecEnv):
    """Every seat of one game as text, for PettingZoo. Seat `k` is the agent `player_k`.

    Prompts, replies and infos are as in `TextEnv`. After an illegal reply, the same agent is asked
    again. One who uses up the attempts gets reward -1, and the others share +1.

    Args:
        game: A game's name, or a loaded `Game`.
        attempts: How many replies one decision may take, from 1 to 20.
        instructions: What the system message says after the rules.
        render_mode: "ansi", "rgb_array", "human" or None.
        **options: The game's options, if it is given by name.

    Raises:
        ArgumentError: A setting or an option is unknown or out of range.
    """

    def __init__(
        self,
        game: str | Game,
        *,
        attempts: int = 3,
        instructions: str = INSTRUCTIONS,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(chosen_game(game, options, TextAecEnv), render_mode=render_mode)
        self.metadata["name"] = f"{self.game.name}_text_v{self.game.version}"
        texts: dict[str, Any] = {agent: AnyText() for agent in self.possible_agents}
        self.action_spaces, self.observation_spaces = texts, copy.deepcopy(texts)
        self._prompter = _Prompter(attempts, instructions)
        self._conversations: dict[str, Conversation] = {}
        self._played: dict[str, Moves] = {}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a new game, and play on to its first decision.

        Args:
            seed: Starts `game.new_state(seed)`, and fixes the games after it.
            options: Ignored.
        """
        super().reset(seed, options)
        self._played = {}
        self._begin_decision()

    def observe(self, agent: str) -> str:  # type: ignore[override]
        """Give one agent's prompt.

        Args:
            agent: Its name, such as "player_0".

        Returns:
            What it may know, or why its last reply was illegal.
        """
        return _prompt(self._conversation_of(agent))

    def step(self, action: str | Reply | None) -> None:
        """Read the selected agent's reply, and play on to the next decision or the end.

        Args:
            action: The reply. Once the game is over, each agent steps with None.

        Raises:
            ArgumentError: The action is no text.
            ResetNeededError: No game is in play.
        """
        if self._is_over or not self.agents:
            return super().step(action)
        agent, self._has_stepped = self.agent_selection, True
        conversation = self._conversation_of(agent)
        self._played[agent] = moves = conversation.hear(as_reply(action))
        for move in moves:
            super().step(move)
        if moves:
            return self._begin_decision()
        if not conversation.attempts_left:
            self._forfeit(agent)
        self._inform()

    def _begin_decision(self) -> None:
        while len(legal := self.game_state.legal_actions()) == 1:
            super().step(legal[0])
        self._conversations = {}
        self._inform()

    def _forfeit(self, loser: str) -> None:
        self._is_over, share = True, -FORFEIT_REWARD / (len(self.agents) - 1)
        self.rewards = dict.fromkeys(self.agents, share) | {loser: FORFEIT_REWARD}
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, True)

    def _inform(self) -> None:
        """Only those who are about to read get an info, as a description takes time to write."""
        self.infos = {agent: {} for agent in self.agents}
        for agent in self.agents if self._is_over else [self.agent_selection]:
            conversation = self._conversation_of(agent)
            self.infos[agent] = _info(conversation, self._played.get(agent, ()))
            if self._is_over:
                self.infos[agent] |= {
                    "scores": self.game_state.scores,
                    "is_success": self.rewards[agent] > 0,
                    "illegal_action": not conversation.attempts_left,
                }

    def _conversation_of(self, agent: str) -> Conversation:
        if self._known(agent) not in self._conversations:
            view = self.game_state.view(self.possible_agents.index(agent))
            self._conversations[agent] = self._prompter.begin(view)
        return self._conversations[agent]
