"""One figure of what the window shows: previewing it, and saving it."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from visualizer.core.errors import InputError
from visualizer.core.files import unused_path
from visualizer.core.progress import Progress
from visualizer.core.saving import save_output
from visualizer.core.settings import Fields
from visualizer.figures.draw.encoders import FORMATS
from visualizer.hunts.game.run import GameRun
from visualizer.tutorials.fields import figure_of, merged
from visualizer.tutorials.film import Film
from visualizer.tutorials.outputs import WEB, Output
from visualizer.tutorials.staging import Library, capture_fields
from visualizer.workspace.find_views import view_of_find
from visualizer.workspace.sources import OpenImage
from visualizer.workspace.view import Figure
from visualizer.workspace.workspace import Workspace

NUMBERED_FRAMES = "frames"


def fields_to_save(workspace: Workspace, kind: str, fields: Fields) -> dict[str, Any]:
    """`kind` is a suffix, or NUMBERED_FRAMES. An animation plays all the steps."""
    own = fields if kind in (".png", ".svg") else {"at_step": None, **fields}
    return merged(capture_fields(workspace), own)


def file_stem(typed: str) -> str:
    """A name as the user typed it, without any suffix of ours."""
    name = typed.strip()
    if re.search(r"""[\\/:*?"<>|#\0-\x1f]|^\.""", name) or len(name) > 100:
        raise InputError('A name has at most 100 letters, no dot first, and none of \\/:*?"<>|#')
    return Path(name).stem if Path(name).suffix.lower() in (*FORMATS, WEB) else name


def _planner(workspace: Workspace, kind: str, fields: Fields) -> Callable[[Path], Output]:
    """It may be called on another thread, and shows what is open now even if the file differs."""
    figure, library = figure_of(fields_to_save(workspace, kind, fields)), Library()
    source = workspace.mode.file.source
    if isinstance(source, OpenImage) and workspace.terrain.has_painted(source):
        source = source.with_sheet(replace(source.sheet, image=source.sheet.image.copy()))
    library.hold(figure.views[0], source)
    return lambda out: Output(figure, out, library)


def preview_figure(
    workspace: Workspace, kind: str, fields: Fields, done: Callable[[Film | InputError], None]
) -> None:
    plan, out = (
        _planner(workspace, kind, fields),
        "f-##.png" if kind == NUMBERED_FRAMES else f"f{kind}",
    )
    workspace.jobs.start("preview", "", lambda _: plan(Path(out)).film, done, done)


def save_figure(
    workspace: Workspace,
    folder: Path,
    kind: str,
    name: str = "",
    then: Callable[[], object] = lambda: None,
    **fields: Any,
) -> None:
    """A name that is taken gets a number, so nothing is written over."""
    plan, is_numbered = _planner(workspace, kind, fields), kind == NUMBERED_FRAMES
    stem = name or workspace.mode.file.path.stem.replace("#", "")
    suffix = "" if is_numbered else kind

    def free_path() -> Path:
        is_free = name and not os.path.lexists(folder / f"{name}{suffix}")
        return folder / f"{name}{suffix}" if is_free else unused_path(folder, stem, suffix)

    def work(progress: Progress) -> Path:
        target = free_path()
        # Cancelling leaves nothing behind, because nothing is written until all is drawn.
        files = list(plan(target / "frame-####.png" if is_numbered else target).files(progress))
        progress(1)
        target = target if is_numbered else free_path()
        for path, data in files:
            save_output(path if is_numbered else target, data)
        return target

    def done(path: Path) -> None:
        workspace.notices.post(f"Saved {path}")
        then()

    workspace.jobs.start(f"figure {id(plan)}", "Recording", work, done)


def save_film(workspace: Workspace, run: GameRun, path: Path) -> None:
    """Of a game's find, as `run --figure` makes it."""
    view, library = view_of_find(run, path.name), Library()
    library.hold(view, run)

    def work(progress: Progress) -> list[Path | None]:
        return [
            save_output(*each) for each in Output(Figure([view]), path, library).files(progress)
        ]

    def done(copies: list[Path | None]) -> None:
        workspace.notices.saved(path, copies[0])

    workspace.jobs.start(f"figure {id(view)}", "Recording", work, done)
