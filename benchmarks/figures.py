"""Recording a storyboard, beside Pillow merely encoding the same frames."""

import io
from functools import partial
from pathlib import Path

from PIL import Image, ImageSequence

from benchmarks.measure import best_times, compare, python, report, save_terrain
from visualizer import record
from visualizer.core.geometry import Vec
from visualizer.tutorials.outputs import Output
from visualizer.tutorials.staging import Library
from visualizer.workspace.settings import ProbeSettings
from visualizer.workspace.view import Figure, View

STORYBOARD = 'version = 1\nimage = "sample:hills.png"\nat = [240, 170]\nprevious = "tilted"\n'
STORYBOARD += "".join(
    f'[[figure]]\nout = "{r}.png"\nradius = {r}\ncaption = true\n' for r in range(5, 13)
)
STORYBOARD += (
    '[[figure]]\nout = "probe.gif"\n[[figure]]\nout = "scene.gif"\n'
    'scene = "sample:scenes/corner.toml"\n'
)
LONG_GIF = """version = 1
[[figure]]
out = "long.gif"
scene = "sample:scenes/playground.toml"
ticks = [1, {ticks}]
pace = 0.3
"""


def encode(figures: list[tuple[str | None, list[Image.Image]]]) -> None:
    for kind, frames in figures:
        frames[0].save(io.BytesIO(), kind, save_all=len(frames) > 1, append_images=frames[1:])


def record_whole(film: Output) -> None:
    list(film.files())


def run(scratch: Path) -> None:
    # First, as a child starts with the peak of its parent.
    peaks = []
    for ticks in (1000, 100):
        (scratch / "long.toml").write_text(LONG_GIF.format(ticks=ticks))
        peaks.append(python("-m", "visualizer", "record", scratch / "long.toml").peak_bytes)
    detail = f"{peaks[0] / 1e6:.0f} MB / {peaks[1] / 1e6:.0f} MB"
    report("peak memory for a GIF of 1,000 ticks / of 100", peaks[0] / peaks[1], 1.5, detail)

    (scratch / "board.toml").write_text(STORYBOARD)
    figures = []
    for path in record(scratch / "board.toml"):
        with Image.open(path) as image:
            figures.append(
                (image.format, [frame.convert("RGB") for frame in ImageSequence.Iterator(image)])
            )
    ours, pillow = best_times(
        partial(record, scratch / "board.toml"), partial(encode, figures), rounds=3
    )
    compare("ten-figure storyboard / encoding its frames", ours, pillow, 3)

    library = Library()
    films = []
    for side in (8192, 256):
        view = View(
            save_terrain(scratch / f"{side}.png", side), ProbeSettings(Vec(100, 140), snap=True)
        )
        library.source_of(view)
        films.append(
            partial(
                lambda view: record_whole(Output(Figure([view]), scratch / "f.png", library)), view
            )
        )
    large, small = best_times(*films)
    compare("one figure of a loaded 8192x8192 mask / of 256x256", large, small, 1.2)
