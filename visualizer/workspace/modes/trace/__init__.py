"""Trace mode: a log from the user's own game, on the same timelines as a scene."""
