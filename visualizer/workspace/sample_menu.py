"""The bundled samples in groups, each with a line that says what it is."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from visualizer.core.files import read_text
from visualizer.core.samples import samples_folder


class Sample(NamedTuple):
    path: Path
    title: str
    summary: str


@cache
def sample_groups() -> dict[str, dict[str, list[Sample]]]:
    """By place, and then by group."""
    index = tomllib.loads(read_text(samples_folder() / "menu.toml"))
    return {
        place: {title: [_sample(*each) for each in own.items()] for title, own in groups.items()}
        for place, groups in index.items()
    }


def _sample(file: str, summary: str) -> Sample:
    path = samples_folder() / file
    name = path.parent.name if path.stem == "main" else path.stem
    title = name.replace("_", ": ", 1).replace("_", " ").replace("-", " ").capitalize()
    return Sample(path, title, summary)
