"""A ball, and the records of its flight."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from visualizer.core import limits
from visualizer.core.errors import choose
from visualizer.core.geometry import Vec
from visualizer.core.text import number, pair, tidy, tidy_list
from visualizer.terrain.masks.sprite import Sprite
from visualizer.terrain.normals.probing import Probe

MOTIONS = {
    "swept": "Finds the first contact along each move, so it cannot pass through or sink",
    "discrete": "Moves, then looks for an overlap, as most games do",
}
_SMALLER = "Try a smaller Radius, which follows small bumps."
_DOUBTS = {
    "no surface": "the search found no surface. Try a smaller Radius, or the method refined.",
    "far off": "it is {off}° from the face that the {noun} hit, as can happen at a corner or a "
    f"thin wall. {_SMALLER}",
    "leaving": f"by it, the {{noun}} would already be moving away from the ground. {_SMALLER}",
    "into it": f"it would send the {{noun}} into the very pixel that it hit. {_SMALLER}",
    "corner": "the {noun} is caught in a corner, between two surfaces. No setting changes that.",
}


@dataclass(frozen=True)
class Ball:
    start: Vec
    velocity: Vec
    radius: float = 4.0
    gravity: float = 0.0
    restitution: float = 1.0
    friction: float = 0.0
    motion: str = "swept"
    sprite: Sprite | None = None
    """In place of the disc."""

    @property
    def reach(self) -> float:
        return self.sprite.reach if self.sprite else self.radius

    @property
    def noun(self) -> str:
        return "sprite" if self.sprite else "ball"

    def __post_init__(self) -> None:
        limits.vector("the start", self.start)
        limits.vector("velocity", self.velocity, limits.BALL_VELOCITY)
        limits.BALL_RADIUS.check("the ball's radius", self.radius)
        limits.GRAVITY.check("gravity", self.gravity)
        limits.RESTITUTION.check("restitution", self.restitution)
        limits.FRICTION.check("friction", self.friction)
        object.__setattr__(self, "motion", choose("motion", self.motion, MOTIONS))

    def fallback_words(self, doubt: str, off_deg: float) -> str:
        why = _DOUBTS[doubt].format(noun=self.noun, off=number(off_deg, 0))
        return f"It bounced straight off the pixel. The normal was not used, because {why}"

    def accelerated(self, velocity: Vec) -> Vec:
        return Vec(velocity.x, limits.BALL_VELOCITY.clamp(velocity.y + self.gravity))

    def rebound(self, velocity: Vec, normal: Vec, restitution: float | None = None) -> Vec:
        """Friction takes speed along the surface in proportion to the push from it."""
        into = -velocity.dot(normal)
        push = into * (1 + (self.restitution if restitution is None else restitution))
        along = velocity + normal * into
        kept = max(0, 1 - self.friction * push / along.length) if along.length else 0
        return along * kept + normal * (push - into)

    def energy(self, at: Vec, velocity: Vec) -> float:
        """The measure that free flight keeps exactly, when gravity is added before each move."""
        return Vec(velocity.x, velocity.y + self.gravity / 2).length ** 2 / 2 - self.gravity * at.y

    def keeping(self, energy: float, at: Vec, velocity: Vec, has_climbed: bool) -> Vec:
        """A bounce comes part way through a tick that had all of its gravity at the start."""
        (across, down), half = velocity, self.gravity / 2
        left = (down + half) ** 2 - 2 * (self.energy(at, velocity) - energy)
        if left < 0 and has_climbed:
            across = math.copysign(math.sqrt(max(0, across**2 + left)), across)
        return Vec(across, math.copysign(math.sqrt(max(0, left)), down + half) - half)


@dataclass(frozen=True)
class Bounce:
    centre: Vec
    contact: Vec
    incoming: Vec
    outgoing: Vec
    normal_deg: float
    """The one that was used."""
    probe: Probe = field(repr=False)
    fallback: str | None = None
    """Why the estimate was not used."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "x": tidy(self.contact.x),
            "y": tidy(self.contact.y),
            "normal_deg": tidy(self.normal_deg),
            "incoming": tidy_list(self.incoming, 9),
            "outgoing": tidy_list(self.outgoing, 9),
            "status": self.probe.status,
            "tests": self.probe.tests,
            "fell_back": self.fallback is not None,
            "explanation": self.fallback or self.probe.explanation,
        }


class BallFault(NamedTuple):
    kind: str
    at: Vec
    explanation: str


@dataclass(frozen=True)
class BallTick:
    """A ball after one tick."""

    tick: int
    at: Vec
    velocity: Vec
    status: str
    """flying, sliding, resting, stuck, or outside the image."""
    bounces: tuple[Bounce, ...] = ()
    fault: BallFault | None = None
    note: str = ""

    def to_dict(self) -> dict[str, Any]:
        """What `bounce --json` prints."""
        fault = self.fault and {"kind": self.fault.kind, "explanation": self.fault.explanation}
        return {
            "tick": self.tick,
            "x": tidy(self.at.x, 9),
            "y": tidy(self.at.y, 9),
            "velocity": tidy_list(self.velocity, 9),
            "bounces": [bounce.to_dict() for bounce in self.bounces],
            "status": self.status,
            "fault": fault,
            "note": self.note or None,
        }

    def __str__(self) -> str:
        motion = f"{pair(self.at)}, velocity {pair(self.velocity)}"
        lines = [f"tick {self.tick}: {motion}, {self.status}"]
        for bounce in self.bounces:
            where = f"bounce at {pair(bounce.contact)}, normal {number(bounce.normal_deg, 1)} deg"
            lines.append(f"{where}. {bounce.fallback}" if bounce.fallback else where)
        lines += [self.note] if self.note else []
        lines += [f"{self.fault.kind.upper()}: {self.fault.explanation}"] if self.fault else []
        return "\n  ".join(lines)
