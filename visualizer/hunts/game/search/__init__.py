"""Choosing the keys to press. Each tactic looks for one way in which collision code fails."""
