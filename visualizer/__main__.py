import sys

# `python -m` puts the working folder first, where a game's platform.py would hide Python's own.
if not sys.flags.safe_path:
    del sys.path[0]

from visualizer.cli import main

main()
