"""The bundled lessons as a course: numbered tracks, each with an introduction."""

from functools import cache
from typing import NamedTuple

from visualizer.core.files import read_text
from visualizer.core.samples import samples_folder
from visualizer.formats.toml import parse_toml


class Track(NamedTuple):
    number: int
    title: str
    introduction: str
    lessons: dict[str, str]
    """The name of each one's file, with its number, such as 2.1."""


class Course(NamedTuple):
    title: str
    introduction: str
    tracks: tuple[Track, ...]

    @property
    def numbers(self) -> dict[str, str]:
        """Of all the lessons, in order."""
        return {name: number for track in self.tracks for name, number in track.lessons.items()}


@cache
def course() -> Course:
    raw = parse_toml(read_text(samples_folder() / "tracks.toml"))
    tracks = (
        Track(
            number,
            own["title"],
            own["introduction"],
            {name: f"{number}.{serial}" for serial, name in enumerate(own["lessons"], 1)},
        )
        for number, own in enumerate(raw["track"], 1)
    )
    return Course(raw["title"], raw["introduction"], tuple(tracks))
