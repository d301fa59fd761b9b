"""The hunt of a whole game, which presses its keys."""
