"""Starts the agent that its argument names, without putting this folder on the user's path."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

if __name__ == "__main__":
    folder = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]
    package = sys.modules["_collision_agent"] = ModuleType("_collision_agent")
    package.__path__ = [str(folder)]
    importlib.import_module(f"{package.__name__}.{sys.argv[1]}").serve()
