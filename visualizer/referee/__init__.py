"""Judging a move from geometry alone, whatever code made it."""
