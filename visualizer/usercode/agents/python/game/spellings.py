"""What both sides of the pipe must know, and can without pygame."""

TESTED = "what it is tested against"
"""In the place of a holder, for a game that makes its solids afresh for each test."""
DRAWN = "what it draws"
"""The same, for a game whose walls cannot be read from its data."""
TAPPED = " (tapped)"
"""After the name of a key that is let go and pressed again in every frame."""
