"""Runs every benchmark, or those named: `python -m benchmarks [NAME...]`."""

import importlib
import subprocess
import sys
import tempfile
from pathlib import Path

NAMES = (
    "masks",
    "window",
    "terrain",
    "scenes",
    "hunt",
    "mutants",
    "games",
    "verdicts",
    "levels",
    "figures",
    "motion",
    "batch",
    "accuracy",
)

if len(names := sys.argv[1:] or NAMES) == 1:
    with tempfile.TemporaryDirectory() as scratch:
        importlib.import_module(f"benchmarks.{names[0]}").run(Path(scratch))
else:
    # A process for each, because a child's peak memory starts from its parent's.
    for name in names:
        subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
