"""A log from the user's own game: reading it, following it, and judging it."""
