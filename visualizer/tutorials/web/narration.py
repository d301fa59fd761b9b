"""What a web page says beside a frame. Unlike the window, it has no tools to point to."""

from typing import NamedTuple

from visualizer.core.listing import Listing
from visualizer.core.text import count, with_quotes
from visualizer.hunts.hunting import Hunt
from visualizer.tutorials.shot import Shot
from visualizer.workspace.modes.audit.mode import AuditMode
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.run.mode import RunMode
from visualizer.workspace.modes.scene.mode import SceneMode


class Narration(NamedTuple):
    sentence: str
    line: str = ""
    listing: Listing = Listing(())
    phase: str | None = None


def narrate(shot: Shot, frame: int) -> Narration:
    told, mode = shot.told(frame), shot.mode
    if isinstance(mode, SceneMode) and (hunt := mode.hunter.result):
        return Narration(_results_of(hunt))
    if isinstance(mode, AuditMode) and mode.tuning:
        return Narration(mode.tuning.paragraph)
    if isinstance(mode, ImageMode) and mode.place_field and not _is_placed(mode, mode.place_field):
        width, height = mode.bounds().size
        return Narration(f"A mask of {width:g} by {height:g} pixels.")
    sentence, phase = told.sentence, None
    if isinstance(mode, RunMode):
        phase, faults = mode.playhead.current_step.phase, list(mode.playhead.frame.faults())
        if shot.frames[frame].mark and faults:
            worst = max(faults, key=lambda fault: fault.is_serious)
            sentence = f"{mode.tick_word} {mode.playhead.tick_number}: {worst.explanation}"
    if not shot.shows_steps:
        return Narration(with_quotes(sentence))
    listing = mode.listing()
    return Narration(with_quotes(sentence), told.line, listing, phase)


def _is_placed(mode: ImageMode[object], field: str) -> bool:
    return getattr(mode.settings, field) is not None


def _results_of(hunt: Hunt) -> str:
    lines = [hunt.summary]
    for serial, find in enumerate(hunt.finds, 1):
        line = f" at line {find.fault.cause.line}" if find.fault.cause.line else ""
        minor = "" if find.fault.is_serious else " (minor)"
        lines.append(f"{serial}. {find.fault.kind}{minor}{line}, {count(find.count, 'time')}")
    return "\n".join(lines)
