"""What is gathered from play: rollouts from every seat, and tables of moves."""
