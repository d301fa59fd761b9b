"""What a file opens as, and noticing that another program has saved it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, Reads, noting_reads, stamp_of
from visualizer.core.progress import Progress
from visualizer.core.samples import default_sample, default_scene, default_trace
from visualizer.figures.terrain.tones import Tones, luma_of, tones_of
from visualizer.hunts.game.choices import game_of, is_game_file
from visualizer.hunts.game.find_file import open_find
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.as_mask import masked, read_sheet
from visualizer.platformer.files import is_find_file, is_scene_file, is_trace_file, read_scene
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.scenes.scene import Scene, with_rules
from visualizer.platformer.traces.reader import read_trace
from visualizer.platformer.traces.run import LoggedRun
from visualizer.terrain.masks.mask import Mask, no_surface_warning
from visualizer.terrain.masks.picture import Picture
from visualizer.terrain.masks.rules import HALF, THRESHOLD_KINDS, RuleGuess, SolidRule

_OTHER_SHADE = 16


@dataclass(frozen=True, eq=False)
class OpenImage:
    path: Path
    sheet: Picture
    """Before any crop."""
    options: OpenOptions
    picture: Picture
    choice: RuleGuess
    mask: Mask
    solid_pixels: int
    tones: Tones | None
    is_on_disk: bool = True
    """False for one that was painted, or made from a scene with unsaved changes."""

    @staticmethod
    def read(path: PathLike, options: OpenOptions) -> OpenImage:
        sheet = read_sheet(path, options.level)
        with blame(path):
            return OpenImage.of(Path(path).absolute(), sheet, options)

    @staticmethod
    def of(path: Path, sheet: Picture, options: OpenOptions, is_on_disk: bool = True) -> OpenImage:
        picture, choice, mask = masked(sheet, options)
        measured = mask.solid_pixels, tones_of(mask, picture)
        return OpenImage(path, sheet, options, picture, choice, mask, *measured, is_on_disk)

    def with_sheet(self, sheet: Picture) -> OpenImage:
        """On a copy of our sheet, with a mask of its own, so that painting one spares the other."""
        mask = Mask(self.mask.solid.copy(), outside=self.mask.outside, rule=self.mask.rule)
        mask.notes = self.mask.notes
        return replace(self, sheet=sheet, picture=sheet.cropped(self.options.crop), mask=mask)

    @property
    def rule(self) -> SolidRule:
        return self.choice.rule

    @property
    def warning(self) -> str | None:
        return no_surface_warning(self.solid_pixels, self.mask.solid.size)

    def options_marking(self, pixel: tuple[int, int], is_solid: bool, add: bool) -> OpenOptions:
        """Options under which pixels like this one are solid, or are air."""
        red, green, blue, alpha = self.picture.colour_at(*pixel)
        is_listed = self.rule.kind in ("colour", "index") and self.options.invert != is_solid
        if alpha < HALF:
            return replace(self.options, solid=SolidRule("alpha", (HALF,)), invert=is_solid)
        if self.rule.kind in ("dark", "light") and not add:
            # A drawing in two shades has soft edges, which a single colour would leave out.
            is_wrong = self.mask.is_solid(*pixel) != is_solid
            return self._shaded(luma_of((red, green, blue)), is_solid) if is_wrong else self.options
        kind = "index" if self.rule.kind == "index" else "colour"
        values = self.options_for(kind, pixel).solid.values
        if add and (is_listed or (self.rule.kind == "key" and not is_solid)):
            values = tuple(sorted(set(values) ^ set(self.rule.values))) or values
        if kind == "colour" and len(values) == 1 and not is_solid:
            return replace(self.options, solid=SolidRule("key", values), invert=False)
        return replace(self.options, solid=SolidRule(kind, values), invert=not is_solid)

    def _shaded(self, luma: float, is_solid: bool) -> OpenOptions:
        """A shade between the usual two moves the threshold. Any other swaps solid and free."""
        threshold, tones = self.rule.values[0], self.tones
        is_dark = luma < threshold
        if tones and not tones.is_plain:
            own = luma_of(tones.free if is_solid else tones.solid)
            if abs(own - luma) > _OTHER_SHADE and (luma - threshold) * (own - luma) >= 0:
                threshold, is_dark = round(luma + (own - luma) / 4), not is_dark
        rule = SolidRule("dark" if is_dark == is_solid else "light", (threshold,))
        return replace(self.options, solid=rule, invert=False)

    def options_for(self, kind: str, pixel: tuple[int, int] = (0, 0)) -> OpenOptions:
        """Our options with a rule of this kind, which takes any colour it needs from `pixel`."""
        values: tuple[int, ...] = ()
        if kind in THRESHOLD_KINDS:
            values = (HALF,)
        elif kind == "index":
            if not self.picture.has_palette:
                raise InputError("The index rule needs a palette, and this image has none.")
            values = (self.picture.index_at(*pixel),)
        elif kind != "auto":
            values = (int.from_bytes(bytes(self.picture.colour_at(*pixel)[:3]), "big"),)
        return replace(self.options, solid=SolidRule(kind, values))


Source = OpenImage | Scene | LoggedRun


class OpenFile(NamedTuple):
    source: Source
    path: Path
    options: OpenOptions


def _read_scene(path: PathLike, options: OpenOptions, _: Progress) -> Scene:
    return with_rules(read_scene(path, options.level), options.rules, dict(options.overrides))


def _read_run(path: PathLike, options: OpenOptions, progress: Progress) -> LoggedRun:
    """A game's script is not run."""
    if is_game_file(path):
        return GameRun.idle(game_of(path, {})[0].script, "")
    return open_find(path) if is_find_file(path) else read_trace(path, options, progress)


class Subject(NamedTuple):
    read: Callable[[PathLike, OpenOptions, Progress], Source]
    sample: Callable[[], Path]


SUBJECTS = {
    "image": Subject(lambda path, options, _: OpenImage.read(path, options), default_sample),
    "scene": Subject(_read_scene, default_scene),
    "trace": Subject(_read_run, default_trace),
}


def read_noting(
    subject: str, path: PathLike, options: OpenOptions, reads: Reads, progress: Progress
) -> Source:
    """The files that it names are added to `reads`."""
    with noting_reads(reads):
        return SUBJECTS[subject].read(path, options, progress)


def subject_of(path: PathLike) -> str:
    if is_trace_file(path) or is_game_file(path):
        return "trace"
    return "scene" if is_scene_file(path) else "image"


class FileWatch:
    """Polls a file and those that it names. A path outlives a save that is done by renaming."""

    def __init__(self, path: Path, options: OpenOptions | None = None) -> None:
        self.path, self.options = path, options or OpenOptions()
        self.reported: Reads = {path: stamp_of(path)}
        """Reading under `noting_reads` adds the files that it names."""
        self._seen = dict(self.reported)

    def changed(self, must_settle: bool = True) -> bool:
        """True once for each save, after the files have held still between two calls."""
        before, self._seen = self._seen, {path: stamp_of(path) for path in list(self.reported)}
        is_unsettled = must_settle and self._seen != before
        if self._seen[self.path] is None or is_unsettled or self._seen == self.reported:
            return False
        self.reported.update(self._seen)
        return True
