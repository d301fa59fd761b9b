"""The `--figure` flag."""

from pathlib import Path

import click

from visualizer.cli.output import progress_line, tell
from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import refuse_to_overwrite, write_whole
from visualizer.usercode.loading import UserFunction
from visualizer.workspace.view import Figure, Presentation, View

_HELP = "Draw the result: .png, .svg; .gif, .apng, .webp, .mp4, .webm; or .html, to play with."
option = click.option("--figure", "figure_file", metavar="FILE", help=_HELP)


def save(file: str | None, *views: View, move: UserFunction | None = None) -> None:
    """Several views are laid side by side. Does nothing without the flag."""
    if file is None or not views:
        return
    # Imported here: most runs draw nothing, and need not wait for the painters.
    from visualizer.tutorials.outputs import Output
    from visualizer.tutorials.staging import Library

    with blame("--figure"):
        if len(views) > limits.STRIP_CELLS:
            raise InputError(f"a figure shows at most {limits.STRIP_CELLS} results side by side")
        library = Library([move])
        output = Output(
            Figure(views, Presentation() if len(views) > 1 else None), Path(file), library
        )
        refuse_to_overwrite(file, library.files)
    with progress_line("Drawing") as progress:
        for path, data in output.files(progress):
            write_whole(path, data)
    tell(f"Wrote {file}")
