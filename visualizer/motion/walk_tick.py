"""The record of one tick of a walker."""

from dataclasses import dataclass, field
from typing import Any

from visualizer.core.geometry import Vec
from visualizer.core.text import number, pair, tidy
from visualizer.normals.probing import Probe


@dataclass(frozen=True)
class WalkTick:
    """A walker after one tick."""

    tick: int
    at: Vec
    probe: Probe | None = field(repr=False)
    stopped: str | None = None
    """Why this is the last tick."""
    laps: int = 0
    lookups: tuple[tuple[Vec, bool], ...] = field(default=(), repr=False)
    """Where a steering walker felt for the ground, and whether each place was solid."""

    @property
    def normal_deg(self) -> float | None:
        return self.probe.normal_deg if self.probe else None

    @property
    def status(self) -> str:
        return self.probe.status if self.probe else "no-surface"

    @property
    def explanation(self) -> str:
        return self.stopped or (self.probe.explanation if self.probe else "")

    def to_dict(self) -> dict[str, Any]:
        """What `walk --json` prints."""
        return {
            "tick": self.tick,
            "x": tidy(self.at.x),
            "y": tidy(self.at.y),
            "normal_deg": self.probe.to_dict()["normal_deg"] if self.probe else None,
            "status": self.status,
            "tests": self.probe.tests if self.probe else 0,
            "stopped": self.stopped is not None,
            "explanation": self.explanation,
        }

    def __str__(self) -> str:
        if self.stopped or self.normal_deg is None or self.probe is None:
            return f"tick {self.tick}: {pair(self.at)}, stopped. {self.explanation}"
        facts = f"normal {number(self.normal_deg, 1)} deg, {self.probe.tests} tests, {self.status}"
        return f"tick {self.tick}: {pair(self.at)}, {facts}"


AT_THE_FRAME = "The outline ends here, at the edge of the image."
