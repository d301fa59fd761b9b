"""The `--figure` flag."""

from pathlib import Path

from visualizer.cli.options import text_option
from visualizer.cli.output import progress_line, tell
from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import refuse_to_overwrite
from visualizer.platformer.traces.run import LoggedRun
from visualizer.usercode.function import Function
from visualizer.workspace.view import Figure, Presentation, View

_HELP = "Draw the result: .png, .svg; .gif, .apng, .webp, .mp4, .webm; or .html, to play with."
option = text_option("--figure", "FILE", _HELP, "figure_file")


def save(
    file: str | None,
    *views: View,
    move: Function | None = None,
    source: LoggedRun | None = None,
    is_told: bool = True,
) -> None:
    """Several views are laid side by side. A `source` takes the place of the first's file."""
    if file is None or not views:
        return
    # Imported here: most runs draw nothing, and need not wait for the painters.
    from visualizer.tutorials.outputs import Output, deliver
    from visualizer.tutorials.staging import Library

    with blame("--figure"):
        if len(views) > limits.STRIP_CELLS:
            raise InputError(f"a figure shows at most {limits.STRIP_CELLS} results side by side")
        library, strip = Library([move]), Presentation() if len(views) > 1 else None
        if source:
            library.hold(views[0], source)
            library.files[source.path.absolute()] = None
        output = Output(Figure(views, strip), Path(file), library)
        for path in output.paths:
            refuse_to_overwrite(path, library.files)
    with progress_line("Drawing") as progress:
        deliver(output.files(progress), library.not_read(output.leftovers()), tell)
    if is_told:
        tell(f"Wrote {file}")
