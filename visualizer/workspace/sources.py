"""The three kinds of thing that a file opens as."""

from visualizer.core.files import PathLike
from visualizer.core.progress import Progress
from visualizer.formats.open_options import OpenOptions
from visualizer.formats.scene_files import is_scene_file, is_trace_file, read_scene
from visualizer.formats.trace import Trace, read_trace
from visualizer.scenes.model.scene import Scene, with_rules
from visualizer.workspace.open_image import OpenImage

Source = OpenImage | Scene | Trace


def read_source(path: PathLike, options: OpenOptions, progress: Progress) -> Source:
    if is_trace_file(path):
        return read_trace(path, progress)
    if is_scene_file(path):
        return with_rules(read_scene(path, options.level), options.rules, dict(options.overrides))
    return OpenImage.read(path, options)
