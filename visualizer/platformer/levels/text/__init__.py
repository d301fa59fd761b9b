"""Levels that are kept as plain text: tile numbers with separators, or rows of characters."""
