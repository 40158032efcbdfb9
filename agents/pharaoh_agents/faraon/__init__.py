"""Faraon's opponents, and its solver."""
