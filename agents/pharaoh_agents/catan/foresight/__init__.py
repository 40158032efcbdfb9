"""Foresight: what each move is worth by the end of the turn, to a small network of positions."""
