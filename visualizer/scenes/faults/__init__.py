"""Noticing what a player would call a bug, and saying in plain words what caused it."""
