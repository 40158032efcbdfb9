"""Players for both games, and the arena that compares them."""
