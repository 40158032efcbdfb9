"""Agents that play a trained board network, without torch."""
