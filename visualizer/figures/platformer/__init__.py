"""Ticks, tiles and traces, as shapes and words."""
