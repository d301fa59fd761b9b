"""`--accept` and `--accept-all`, which `run` and `hunt` share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from visualizer.cli.options import together
from visualizer.cli.output import tell
from visualizer.core.errors import InputError
from visualizer.core.text import count
from visualizer.formats.accepted import Accepted, Known

T = TypeVar("T")

flags = together(
    click.option(
        "--accept", metavar="FILE", help="A TOML file of known causes, which do not fail --check."
    ),
    click.option("--accept-all", is_flag=True, help="Add the present causes to that file."),
)


class Acceptance:
    def __init__(self, given: Mapping[str, Any], sources: Path | None = None) -> None:
        """The file is read at once, so that a slip in it does not cost a whole hunt."""
        if sources is None and given["move"]:
            sources = Path(given["move"]).parent
        self.error: InputError | None = None
        """Why the file could not be written."""
        file, self._adds = given["accept"], given["accept_all"]
        if self._adds and file is None:
            raise click.UsageError("--accept-all needs --accept FILE, to say where to write.")
        self._file = None if file is None else Accepted(Path(file), self._adds, sources)

    def new_among(self, found: Sequence[T], known_as: Callable[[T], Known]) -> list[T]:
        if (file := self._file) is None:
            return list(found)
        if self._adds:
            try:
                tell(f"Added {count(file.add(map(known_as, found)), 'cause')} to {file.path}.")
            except InputError as error:
                self.error = error
                return list(found)
        new = [each for each in found if not file.covers(*known_as(each)[:2])]
        if known := len(found) - len(new):
            tell(f"Accepted, as {file.path} says: {count(known, 'known cause')}.")
        return new
