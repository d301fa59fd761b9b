"""Hunting a whole game: getting into it, working out what is what, and exploring it."""
