"""Runs the user's pygame game unchanged, as `usercode/game/protocol.py` describes."""
