"""Solids, and judging a move among them from geometry alone, whatever code made it."""
