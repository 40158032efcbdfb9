"""Catan beside another project: fastcatan's engine, and its port of Catanatron's AlphaBeta.

Catan's own agents are Cheops', in `pharaoh_agents.cheops`.
"""
