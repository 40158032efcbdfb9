"""Cheops in plain words, for people and language models: its rules, and what a seat sees."""

from cheops_env.words.description import describe
from cheops_env.words.rules import rules_text
from cheops_env.words.shorthand import spell_out

__all__ = ["describe", "rules_text", "spell_out"]
