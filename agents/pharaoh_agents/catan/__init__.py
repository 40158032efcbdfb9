"""What only Catan has: foresight, and the games beside fastcatan and its port of AlphaBeta.

Its other agents are Cheops', in `pharaoh_agents.cheops`.
"""
