"""The exported logic, written once, in the part of Python that every language can follow.

Names, comments and line breaks here are what the user reads. docs/architecture.md has the rules.
"""
