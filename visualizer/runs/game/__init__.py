"""The user's own game as a run: its frames, what is solid in them, and what went wrong."""
