"""The ways that a window ends without being asked to: a signal, Ctrl-C, or a fault of ours."""

import tempfile
import uuid
from pathlib import Path

from visualizer.window.ui import Ui
from visualizer.workspace.recovery import Recovery


def rescue_work(ui: Ui) -> None:
    """There is no asking, so keep a copy and say where."""
    copies = ui.recovery.keep_now() if ui.recovery else []
    if ui.recovery is None or ui.recovery.failure:
        folder = Path(tempfile.gettempdir()) / f"collision-visualizer-{uuid.uuid4().hex[:8]}"
        copies = Recovery(ui.workspace, folder).keep_now()
    for path in copies:
        ui.hooks.tell(f"Your unsaved work is kept as {path}")
