"""For each language, its spelling (`.py`) and the hand-written text round the logic (`.txt`)."""
