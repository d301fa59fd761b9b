"""Makes every picture in this folder: `python -m screenshots.build`."""

from pathlib import Path

from PIL import Image

from visualizer import record
from visualizer.core.files import read_text, write_whole
from visualizer.core.tables import Table
from visualizer.core.toml import parse_toml
from visualizer.figures.draw.encoders import png_bytes
from visualizer.tutorials.fields import FIELDS, merged, read_fields, view_of
from visualizer.tutorials.guide import Guide
from visualizer.tutorials.staging import Library, apply_view
from visualizer.window.hooks import Hooks
from visualizer.window.launch import lacks_display, open_window
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.workspace import Workspace

FOLDER = Path(__file__).parent
WINDOWS = parse_toml(read_text(FOLDER / "windows.toml"))


def photograph_window(name: str) -> Image.Image:
    view = view_of(merged({}, read_fields(Table(WINDOWS[name], FIELDS), FOLDER)))
    guide = Guide(Workspace(Preferences(welcomed=True, window_size=(1280, 800))))
    apply_view(guide.workspace, view, Library().source_of(view))
    app = open_window(guide, Hooks(FOLDER), lacks_display())
    # imgui takes a few frames to settle its layout.
    for _ in range(6):
        app.frame(0)
        while guide.workspace.jobs.busy or guide.workspace.mode.playhead.is_working:
            app.frame(0)
    picture = app.picture()
    app.close()
    return picture


if __name__ == "__main__":
    record(FOLDER / "storyboard.toml")
    for name in WINDOWS:
        write_whole(FOLDER / f"{name}.png", png_bytes(photograph_window(name)))
