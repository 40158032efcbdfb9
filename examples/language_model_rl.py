"""Teach a small language model to play legal moves in Faraon, by policy gradients on `TextEnv`.

pip install torch "transformers>=5.27"
python examples/language_model_rl.py

As in GRPO, the model gives a group of replies to each prompt, and learns from how each one's reward
compares with the group's. A reply is played on a copy of the environment, which pays -1 for an
illegal one. The model is never shown a right answer.
"""

import argparse
import copy
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

from pharaoh_agents import Reply, TextEnv

GROUP = 16
PROMPTS_AN_UPDATE = 2
# So small a model only chats, unless its reply is begun for it. The closing backtick ends it.
OPENING = "Move: `"
MOST_TOKENS = 8


class Group(NamedTuple):
    """The replies to one prompt."""

    prompt: DynamicCache
    tokens: torch.Tensor
    """A row for each reply, which starts with the prompt's last token."""
    rewards: torch.Tensor
    legal: int


class Policy:
    """A model that reads the rules once for many prompts, and a prompt once for a group."""

    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        words = self.tokenizer.batch_decode([[token] for token in range(len(self.tokenizer))])
        closing = [token for token, word in enumerate(words) if "`" in word]
        self.stops = torch.tensor([self.tokenizer.eos_token_id, *closing])

    @torch.no_grad()
    def play(self, env: TextEnv, seeds: Iterable[int]) -> Iterator[Group]:
        """Sample a group of replies to the first prompt of each seed's game."""
        rules = None
        for seed in seeds:
            messages = env.reset(seed=seed)[1]["messages"]
            if rules is None:
                system = self.tokenizer.apply_chat_template(messages[:1], tokenize=False)
                rules = self.read(self.encode(system), DynamicCache())
            chat = self.tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=True
            )
            position = self.encode(chat.removeprefix(system) + OPENING)
            prompt = self.read(position[:, :-1], copy.deepcopy(rules))
            tokens = self.sample(prompt, position[:, -1:])
            steps = [copy.deepcopy(env).step(self.reply(row)) for row in tokens[:, 1:]]
            rewards = torch.tensor([reward for _, reward, *_ in steps])
            yield Group(prompt, tokens, rewards, sum(bool(info["played"]) for *_, info in steps))

    def loss(self, group: Group) -> torch.Tensor:
        """The gradient flows through the replies' tokens, and takes the prompt as it was read."""
        replies = group.tokens[:, 1:]
        logits = self.logits(group.tokens[:, :-1], copy.deepcopy(group.prompt), 0)
        chosen = logits.log_softmax(-1).gather(-1, replies[..., None])[..., 0]
        advantages = group.rewards - group.rewards.mean()
        return -(advantages * (chosen * self.is_said(replies)).sum(-1)).mean()

    def encode(self, text: str) -> torch.Tensor:
        return self.tokenizer(text, add_special_tokens=False, return_tensors="pt").input_ids

    def read(self, tokens: torch.Tensor, cache: DynamicCache) -> DynamicCache:
        self.model(tokens, cache=cache, logits_to_keep=1)
        return cache

    def logits(self, tokens: torch.Tensor, cache: DynamicCache, earlier: int) -> torch.Tensor:
        """Go on with all the replies, each of which has `earlier` tokens in `cache`.

        They take turns in one sequence, so that they share one copy of the prompt. The mask lets a
        token see only the prompt and its own reply.
        """
        prompt_size = cache.get_seq_length() - earlier * GROUP
        seen = torch.arange(-prompt_size, earlier * GROUP + tokens.numel())
        new = seen[-tokens.numel() :, None]
        mask = (seen < 0) | ((seen <= new) & (seen % GROUP == new % GROUP))
        output = self.model(
            tokens.T.reshape(1, -1),
            attention_mask=mask[None, None],
            position_ids=prompt_size + new.T // GROUP,
            cache=cache,
        )
        return output.logits[0].unflatten(0, (-1, GROUP)).transpose(0, 1)

    def sample(self, prompt: DynamicCache, last: torch.Tensor) -> torch.Tensor:
        cache, tokens = copy.deepcopy(prompt), last.expand(GROUP, 1)
        for earlier in range(MOST_TOKENS):
            logits = self.logits(tokens[:, -1:], cache, earlier)[:, 0]
            tokens = torch.cat([tokens, logits.softmax(-1).multinomial(1)], dim=1)
            if torch.isin(tokens[:, 1:], self.stops).any(-1).all():
                break
        return tokens

    def is_said(self, replies: torch.Tensor) -> torch.Tensor:
        """For each token, whether it is no later than its reply's first stop."""
        is_stop = torch.isin(replies, self.stops).long()
        return is_stop.cumsum(-1) == is_stop

    def reply(self, tokens: torch.Tensor) -> Reply:
        text = self.tokenizer.decode(tokens[self.is_said(tokens)], skip_special_tokens=True)
        is_whole = torch.isin(tokens, self.stops).any()
        return Reply(OPENING + text, finish_reason="stop" if is_whole else "length")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--updates", type=int, default=8)
    parser.add_argument("--test-prompts", type=int, default=8)
    parser.add_argument("--learning-rate", type=float, default=3e-5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", help="A folder for the trained model.")
    settings = parser.parse_args()

    torch.manual_seed(settings.seed)
    env = TextEnv("faraon", stones=3, attempts=1, opening_moves=6)
    policy = Policy(settings.model)
    optimizer = torch.optim.Adam(policy.model.parameters(), settings.learning_rate, fused=True)

    def test(when: str) -> None:
        legal = sum(group.legal for group in policy.play(env, range(settings.test_prompts)))
        print(f"{when} training: {legal} of {GROUP * settings.test_prompts} replies are legal.")

    test("Before")
    for update in range(settings.updates):
        first, legal = settings.test_prompts + update * PROMPTS_AN_UPDATE, 0
        for group in policy.play(env, range(first, first + PROMPTS_AN_UPDATE)):
            legal += group.legal
            if group.rewards.std() > 0:  # Otherwise no reply is better than another.
                policy.loss(group).backward()
        torch.nn.utils.clip_grad_norm_(policy.model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        print(f"Update {update + 1}: {legal} of {GROUP * PROMPTS_AN_UPDATE} replies are legal.")
    test("After")
    if settings.save:
        policy.model.save_pretrained(settings.save)
        policy.tokenizer.save_pretrained(settings.save)


if __name__ == "__main__":
    main()
