"""Searching a level for moves that break a resolver."""
