"""The loop that a game is stuck in. The line that it happens to be at differs each time."""

import ast
from pathlib import Path
from types import FrameType

from ..project import Project
from ..values import Message, line_of


def stuck_loop(project: Project, frame: FrameType) -> Message | None:
    """The innermost `while`, unless that is the only one, and so the game's own loop."""
    loops = [(each, line) for each in project.frames(frame) for line in _whiles_round(each)]
    return line_of(*loops[0]) if len(loops) > 1 else project.line_at(frame)


def _whiles_round(frame: FrameType) -> list[int]:
    """From the innermost out, and within the function."""
    try:
        tree = ast.parse(Path(frame.f_code.co_filename).read_bytes())
    except (OSError, SyntaxError):  # It may have been edited since it was loaded.
        return []
    loops = (node for node in ast.walk(tree) if isinstance(node, ast.While))
    first, now = frame.f_code.co_firstlineno, frame.f_lineno
    return sorted(
        (n.lineno for n in loops if first <= n.lineno <= now <= (n.end_lineno or 0)), reverse=True
    )
