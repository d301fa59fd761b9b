"""The languages that a function of the user's may be written in."""

import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from visualizer.core.errors import InputError

_AGENTS = Path(__file__).parent / "agents"
# No bytecode: it is stale after two saves in one second, and would litter the user's folder.
PYTHON_AGENT = "-B", "-u", str(_AGENTS / "python" / "start.py")


class Language(NamedTuple):
    title: str
    command: Callable[[str], Sequence[str]]
    """That starts its agent, given the first line of the function's file."""
    result: str
    """How a move function gives its answer."""
    rewriter: str = ""
    """MODULE:CLASS, where its agent leaves the following of numbers to us."""


def _lua(first_line: str) -> Sequence[str]:
    wants_5_4 = re.match(r"(--|#!).*\blua ?5\.4\b", first_line, re.IGNORECASE)
    return sys.executable, *PYTHON_AGENT, "lua_host", "5.4" if wants_5_4 else "jit"


def _node(_: str) -> Sequence[str]:
    if (node := shutil.which("node")) is None:
        raise InputError(
            "JavaScript runs in Node.js, which is not on the PATH. Install version 18.19 or "
            "later from nodejs.org, or with your system's package manager"
        )
    return node, "--no-warnings", str(_AGENTS / "javascript" / "agent.cjs")


PYTHON = Language(
    "Python",
    lambda _: (sys.executable, *PYTHON_AGENT, "function"),
    "(left, top) or (left, top, sides)",
)
LUA = Language("Lua", _lua, "x, y or x, y, sides", "visualizer.usercode.scripts.lua:LuaRewriter")
JAVASCRIPT = Language(
    "JavaScript",
    _node,
    "[x, y] or {x, y}",
    "visualizer.usercode.scripts.javascript:JavaScriptRewriter",
)
LANGUAGES = {".py": PYTHON, ".lua": LUA} | dict.fromkeys((".js", ".mjs", ".cjs"), JAVASCRIPT)
"""By a file's suffix."""
