"""The opponents for Cheops."""
