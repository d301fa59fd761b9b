"""Guessing a game's player, its keys, its solids and what it does on purpose."""
