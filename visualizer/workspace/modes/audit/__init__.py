"""Audit mode: the whole outline probed at once, and settings tuned for it."""
