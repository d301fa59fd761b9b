"""Runs the user's pygame game unchanged, as `usercode/game/protocol.py` describes."""


def serve() -> None:
    # Imported here, as the rest needs pygame, and it is the agent that must say if there is none.
    from .starting import start

    start()
