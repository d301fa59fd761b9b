"""Hunting for bugs: search, confirm, shrink, group and report."""
