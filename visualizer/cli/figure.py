"""The `--figure` flag."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from visualizer.cli.output import progress_line, tell
from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import refuse_to_overwrite, write_whole

option = click.option(
    "--figure",
    "figure_file",
    metavar="FILE",
    help="Draw the result: .png, .svg, or animated .gif, .apng, .webp.",
)


def save_image_figure(file: str | None, image: str, *views: Mapping[str, Any]) -> None:
    """Does nothing without the flag."""
    if file is not None:
        save_figure(file, [{"image": Path(image), **view} for view in views])


def save_figure(file: str, views: Sequence[Mapping[str, Any]]) -> None:
    """Several views are laid side by side."""
    # Imported here: most runs draw nothing, and need not wait for the painters.
    from visualizer.tutorials.film import Film
    from visualizer.tutorials.views import Library

    with blame("--figure"):
        if len(views) > limits.STRIP_CELLS:
            raise InputError(f"a figure shows at most {limits.STRIP_CELLS} results side by side")
        library = Library()
        film = Film(views[0] if len(views) == 1 else {"strip": views}, Path(file), library)
        refuse_to_overwrite(file, library.files)
    with progress_line("Drawing") as progress:
        for path, data in film.files(progress):
            write_whole(path, data)
    tell(f"Wrote {file}")
