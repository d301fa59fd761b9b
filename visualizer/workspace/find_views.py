"""The figure that a game's find makes as it comes: a still, or a film for a bug report."""

from pathlib import Path

from visualizer.hunts.game.run import GameRun
from visualizer.workspace.settings import TraceSettings
from visualizer.workspace.view import Appearance, Moment, Presentation, View

_WIDE_PX, _WIDE_IN_A_PAIR_PX = 620, 480


def view_of_find(run: GameRun, figure_file: str) -> View:
    """Before and after have their own words, and no room for the code."""
    assert run.find is not None
    footage = run.find.case.footage
    is_still = Path(figure_file).suffix.lower() in (".png", ".svg")
    moment = Moment(tick=run.find.tick) if is_still else Moment(ticks=run.filmed_ticks)
    room = _WIDE_IN_A_PAIR_PX if run.after else _WIDE_PX
    zoom = max(round(room / footage.box.width), 1) if footage else None
    look = Appearance(show=() if run.after else ("code",))
    words = Presentation(zoom=zoom, caption="" if run.after else "{find}", hold=1)
    return View(run.path, TraceSettings(), moment=moment, appearance=look, presentation=words)
