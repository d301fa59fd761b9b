"""Runs every benchmark, or those named: `python -m benchmarks [NAME...]`."""

import importlib
import sys
import tempfile
from pathlib import Path

NAMES = ("masks", "window", "scenes", "levels", "figures", "motion", "batch", "accuracy")

for name in sys.argv[1:] or NAMES:
    with tempfile.TemporaryDirectory() as scratch:
        importlib.import_module(f"benchmarks.{name}").run(Path(scratch))
