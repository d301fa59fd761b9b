"""Each box's way through one logged tick."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.referee.blame import Change
from visualizer.runs.logged.heading import Heading
from visualizer.runs.logged.lines import LogLine, displacement, upright, velocities_in


class Trajectory(NamedTuple):
    """One box through one tick."""

    changes: list[Change]
    moved: Vec
    wish: Vec | None

    @property
    def end(self) -> Box:
        return self.changes[-1].box

    @property
    def start(self) -> Box:
        """At the size that it ends with."""
        return self.end.moved(-self.moved)

    @property
    def is_lively(self) -> bool:
        return self.wish is not None or any(c.has_grown or any(c.moved) for c in self.changes)


def trajectories_in(
    lines: Sequence[LogLine], before: Mapping[str, Box], heading: Heading
) -> dict[str, Trajectory]:
    changes: dict[str, list[Change]] = {}
    for step, line in enumerate(lines):
        for name, four in line.boxes.items():
            box, own = upright(four), changes.setdefault(name, [])
            was = own[-1].box if own else before.get(name, box)
            has_grown = box[2] > was[2] or box[3] > was[3]
            own.append(Change(step, box, displacement(was, box), has_grown))
    velocities, trajectories = velocities_in(lines), {}
    for name, own in changes.items():
        moved = own[0].moved
        for change in own[1:]:
            moved += change.moved
        wish = velocities[name] * heading.seconds_in(lines) if name in velocities else None
        trajectories[name] = Trajectory(own, moved, wish)
    return trajectories
