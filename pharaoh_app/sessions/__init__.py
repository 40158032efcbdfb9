"""A game in play, and a record in replay. The page and the terminal are both thin over these."""
