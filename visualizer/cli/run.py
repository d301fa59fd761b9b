"""The `run` command."""

import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

import click

from visualizer.cli import figure, options, scene_options
from visualizer.cli.output import DIFFERENT, Result, for_each_file, mention, show, tell
from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import refuse_to_overwrite
from visualizer.core.text import count
from visualizer.formats.open_options import OpenOptions
from visualizer.formats.scene_files import is_trace_file, read_scene
from visualizer.formats.scene_writer import check_scene_name, save_scene
from visualizer.formats.traces.as_scene import scene_at
from visualizer.formats.traces.trace import read_trace
from visualizer.formats.traces.traced_tick import TracedTick
from visualizer.scenes.authoring.edits import start_from
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.world import Fault, World, first_world
from visualizer.scenes.pipeline.result import Tick
from visualizer.scenes.pipeline.running import ticks_from
from visualizer.scenes.referee.spans import FaultLog
from visualizer.usercode.loading import UserFunction
from visualizer.workspace.modes.scene.settings import SceneSettings
from visualizer.workspace.modes.trace.settings import TraceSettings
from visualizer.workspace.view import Moment, View


class _Tick(Result, Protocol):
    @property
    def tick(self) -> int: ...

    def faults(self) -> Iterator[tuple[str, Fault]]: ...


@dataclass(frozen=True)
class _Line:
    scene: str
    result: Result
    heading: str

    def to_dict(self) -> dict[str, Any]:
        return {"scene": self.scene, **self.result.to_dict()}

    def __str__(self) -> str:
        return f"{self.scene} ({self.heading})\n{self.result}" if self.heading else str(self.result)


@dataclass
class _Run:
    """One command's work, file by file."""

    reading: OpenOptions
    first: int | None
    count: int | None
    save: str | None
    figure_file: str | None
    only_faults: bool
    as_json: bool
    views: list[View] = field(default_factory=list)
    serious: int = 0
    move: UserFunction | None = None
    _failure: str = ""

    def __call__(self, file: str) -> None:
        (self._trace if is_trace_file(file) else self._level)(file)

    def _trace(self, file: str) -> None:
        trace = read_trace(file)
        options.warn_of_idle(self.reading, "trace" if self.save is None else "scene", file)
        start = bisect.bisect_left(trace.ticks, self.first or 0)
        indices = range(len(trace.ticks))[start:][: self.count]
        if not indices:
            raise InputError(f"{file}: --from: the trace ends at tick {trace.ticks[-1]}")
        moment = _span(trace.ticks[indices[0]], trace.ticks[indices[-1]])
        self.views.append(View(Path(file), TraceSettings(), moment=moment))
        if self.save is not None:
            self._save(self._ruled(scene_at(trace, start)), self.save)
        mention(file, trace.notes)
        self._print(file, "trace", (TracedTick.of(trace, index) for index in indices))

    def _level(self, file: str) -> None:
        scene, first = self._ruled(read_scene(file, self.reading.level)), self.first or 1
        options.warn_of_idle(self.reading, "scene", file)
        mention(file, scene.notes)
        count = self.count or max(scene.ticks, len(scene.keys))
        world, last = first_world(scene), first + count - 1
        with blame(file):
            limits.TICKS.check("the last tick", last)
            if self.figure_file:
                limits.check_figure_ticks(last, len(scene.bodies))
            for tick in ticks_from(scene, world, first - 1):
                world = tick.after
        self.move, reading = (
            scene.move,
            replace(self.reading, move=scene.move.spec if scene.move else None),
        )
        self.views.append(View(Path(file), SceneSettings(), reading, moment=_span(first, last)))
        if self.save is not None:
            self._save(start_from(scene, world) if first > 1 else scene, self.save)
        self._print(file, scene.resolver_title, self._until_failure(scene, world, count))
        if self._failure:
            raise InputError(f"{file}: {self._failure}")

    def _until_failure(self, scene: Scene, world: World, ticks: int) -> Iterator[Tick]:
        self._failure = ""
        for tick in ticks_from(scene, world, ticks):
            yield tick
            if tick.after.failure:
                self._failure = f"tick {tick.tick}: {tick.after.failure}"
                return

    def _ruled(self, scene: Scene) -> Scene:
        return scene_options.prepared(scene, self.reading)

    def _save(self, scene: Scene, file: str) -> None:
        backup = save_scene(scene, Path(file))
        tell(
            f"Wrote {file}" + f". The old file had comments, and is kept as {backup}" * bool(backup)
        )

    def _print(self, file: str, heading: str, ticks: Iterable[_Tick]) -> None:
        log, total = FaultLog(), 0
        for total, tick in enumerate(ticks, 1):
            for name, fault in tick.faults():
                log.add(tick.tick, name, fault)
            if not self.only_faults:
                show(_Line(file, tick, heading if total == 1 else ""), self.as_json)
        self.serious += sum(span.is_serious for span in log.spans)
        if self.only_faults:
            for serial, span in enumerate(log.spans):
                show(_Line(file, span, "" if serial else heading), self.as_json)
            if not log.spans and not self._failure:
                tell(f"{file}: no fault was found in {count(total, 'tick')}.")


@click.command()
@click.argument("scenes", metavar="SCENE...", nargs=-1, required=True)
@click.option(
    "--ticks",
    type=click.IntRange(1, int(limits.TICKS.high)),
    metavar="N",
    help="How many ticks to run. A trace needs none.",
)
@click.option(
    "--from",
    "first",
    type=click.IntRange(0, int(limits.TRACE_TICK.high)),
    metavar="TICK",
    help="Print, save and draw from this tick on.",
)
@scene_options.move
@scene_options.rules
@options.level_options
@click.option(
    "--faults", is_flag=True, help="Print only the faults, one entry for each that lasts."
)
@click.option("--check", is_flag=True, help="Exit with 1 if there is a serious fault.")
@click.option("--save", metavar="SCENE.toml", help="Also save the level or trace as a scene.")
@figure.option
@options.json_option
def command(
    scenes: tuple[str, ...],
    ticks: int | None,
    save: str | None,
    figure_file: str | None,
    as_json: bool,
    **flags: Any,
) -> int:
    """Run scenes, levels or traces, and print what happens to each body in each tick."""
    if ticks is None and not (flags["faults"] or all(map(is_trace_file, scenes))):
        raise click.UsageError("Missing option '--ticks'. Only a trace, or --faults, needs none.")
    if save is not None:
        if len(scenes) > 1:
            raise click.UsageError("--save takes one file at a time.")
        check_scene_name(Path(save))
        refuse_to_overwrite(save, scenes)
    reading = options.reading(flags)
    run = _Run(reading, flags["first"], ticks, save, figure_file, flags["faults"], as_json)
    status = for_each_file(scenes, run)
    figure.save(figure_file, *run.views, move=run.move)
    if flags["check"] and run.serious:
        tell(f"Found {count(run.serious, 'serious fault')}.")
        return status or DIFFERENT
    return status


def _span(first: int, last: int) -> Moment:
    return Moment(ticks=(first, last)) if last > first else Moment(tick=first)
