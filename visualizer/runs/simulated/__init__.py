"""A scene as a run: its history, its events, and what would have changed it."""
