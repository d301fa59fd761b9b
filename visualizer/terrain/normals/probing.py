"""Estimating the normal at a point or under a sprite, with all that is needed to explain it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import choose
from visualizer.core.geometry import Vec, direction, turn_between, wrap
from visualizer.core.settings import a_number, a_word, setting
from visualizer.core.text import count, number, pair, tidy, tidy_list
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.outline import nearest_outline_point
from visualizer.terrain.masks.overlap import Overlap, overlap_at
from visualizer.terrain.masks.sprite import Sprite, as_sprite
from visualizer.terrain.normals.detectors import guess_normal
from visualizer.terrain.normals.methods import CUSTOM, METHODS
from visualizer.terrain.normals.status import Status, check_ring, judge
from visualizer.terrain.normals.steps import (
    Begun,
    Concluded,
    Look,
    ProbeStep,
    Read,
    Reflected,
    RingSample,
    RowSummed,
    Search,
    SpriteStage,
)

HAIR = 1e-6
_CLEAR = "The sprite overlaps no solid pixel, so there is no contact."


@dataclass(frozen=True)
class SearchSettings:
    method: str = setting("linear", a_word(METHODS))
    radius: float = setting(8.0, a_number(limits.RADIUS))
    step: float = setting(4.0, a_number(limits.STEP))
    tolerance: float = setting(1.0, a_number(limits.TOLERANCE))

    def __post_init__(self) -> None:
        """Spelled out, as every probe makes one, and may be given numpy's numbers."""
        object.__setattr__(self, "method", choose("method", self.method, METHODS))
        limits.RADIUS.check("radius", self.radius)
        limits.STEP.check("step", self.step)
        limits.TOLERANCE.check("tolerance", self.tolerance)

    @property
    def idle(self) -> list[str]:
        """The angles that were set, though the method makes no use of them."""
        unused = (name for name in ("step", "tolerance") if name not in METHODS[self.method].uses)
        return [name for name in unused if getattr(self, name) != getattr(SearchSettings, name)]

    def search(self, mask: Mask, point: Vec, previous_deg: float | None) -> Search:
        return Search(mask, point, self.radius, self.step, self.tolerance, previous_deg)


@dataclass(frozen=True)
class Probe:
    """The result of probing one point."""

    x: float
    y: float
    status: Status
    normal_deg: float | None
    left_deg: float | None
    right_deg: float | None
    tests: int
    explanation: str
    previous_deg: float | None
    incoming: Vec | None
    settings: SearchSettings = field(repr=False)
    crossings: tuple[float, ...] = field(repr=False)
    steps: tuple[ProbeStep, ...] = field(repr=False)
    exact_deg: float | None = None
    """The true normal, on a slope of a mask that was made from a scene."""
    is_example: bool = field(default=False, repr=False, compare=False)
    """Whether `incoming` was made up, to show a reflection."""
    is_aim_ours: bool = field(default=False, repr=False, compare=False)
    """Whether `previous_deg` is only where we started the search, and not the user's."""
    overlap: Overlap | None = field(default=None, repr=False, compare=False)
    """Of a sprite. This is then the probe of its largest contact."""
    others: tuple[Probe, ...] = field(default=(), repr=False)
    """Those of its other contacts."""

    @property
    def point(self) -> Vec:
        return Vec(self.x, self.y)

    @property
    def normal(self) -> Vec | None:
        return None if self.normal_deg is None else direction(self.normal_deg)

    @property
    def reflection(self) -> Vec | None:
        normal = self.normal
        return self.incoming.reflected(normal) if normal and self.incoming else None

    @property
    def approaching(self) -> bool | None:
        """Whether the incoming vector heads into the surface. A game should bounce only then."""
        normal = self.normal
        return self.incoming.dot(normal) < 0 if normal and self.incoming else None

    @property
    def lookups(self) -> list[tuple[int, int, bool]]:
        """The column, row and answer of every look-up, in order."""
        found = []
        for step in self.steps:
            if isinstance(step, Look | RingSample | Read):
                found.append((*step.pixel, step.solid))
            elif isinstance(step, RowSummed):
                first, row = step.first
                found += [(first + i, row, bool(solid)) for i, solid in enumerate(step.solid)]
        return found

    def reflecting(self, incoming: Vec, is_example: bool = False) -> Probe:
        """This probe with a last step added, which reflects a vector off its normal."""
        normal = self.normal
        last = (Reflected(incoming, incoming.reflected(normal)),) if normal else ()
        end = 1 + next(i for i, step in enumerate(self.steps) if isinstance(step, Concluded))
        steps = self.steps[:end] + last + self.steps[end:]
        return replace(self, incoming=incoming, steps=steps, is_example=is_example)

    def to_dict(self) -> dict[str, Any]:
        """What `probe --json` prints."""
        normal, reflection = self.normal, self.reflection
        exact = {} if self.exact_deg is None else {"exact_deg": _json_angle(self.exact_deg)}
        return {
            "x": self.x,
            "y": self.y,
            "status": self.status,
            "normal_deg": _json_angle(self.normal_deg),
            "normal": normal and tidy_list(normal, 12),
            "left_deg": _json_angle(self.left_deg),
            "right_deg": _json_angle(self.right_deg),
            "tests": self.tests,
            "reflection": reflection and tidy_list(reflection, 12),
            "approaching": self.approaching,
            "explanation": self.explanation,
            "previous_deg": _json_angle(self.previous_deg),
            "method": self.settings.method,
            "radius": self.settings.radius,
            "step": self.settings.step,
            **exact,
            **(self._sprite_facts(self.overlap) if self.overlap else {}),
        }

    def _sprite_facts(self, overlap: Overlap) -> dict[str, Any]:
        probes, first = (self, *self.others), overlap.first_pixel
        angles = (_json_angle(each.normal_deg) for each in probes)
        contacts = [
            {"point": tidy_list(contact.point), "pixels": contact.pixels, "normal_deg": degrees}
            for contact, degrees in zip(overlap.contacts, angles, strict=False)
        ]
        return {
            **overlap.centre._asdict(),
            "overlap_pixels": overlap.count,
            "contact": contacts[0]["point"] if contacts else None,
            "contacts": contacts,
            "way_out": overlap.way_out and tidy_list(overlap.way_out, 9),
            "first_pixel": first and tidy_list(first),
            "gradient": tidy_list(overlap.gradient),
        }

    def __str__(self) -> str:
        facts: list[str] = [self.status]
        if self.normal_deg is not None:
            facts.append(f"normal {number(self.normal_deg)} deg {pair(self.normal or (), 3)}")
        if self.exact_deg is not None:
            facts.append(f"exact {number(self.exact_deg)} deg")
        if self.reflection:
            leaving = "" if self.approaching else " (not approaching: a game should not bounce)"
            facts.append(f"reflection {pair(self.reflection, 3)}{leaving}")
        if (overlap := self.overlap) and overlap.contacts:
            out = pair(overlap.way_out) if overlap.way_out else "not found"
            where = " and ".join(pair(contact.point) for contact in overlap.contacts)
            facts.append(f"{count(overlap.count, 'pixel')} overlap, contact {where}, way out {out}")
        place = pair(overlap.centre if overlap else self.point, 3)
        line = f"{place}: {', '.join(facts)}, {self.tests} tests"
        return line if self.status == "ok" else f"{line}\n  {self.explanation}"


def _json_angle(degrees: float | None) -> float | None:
    return None if degrees is None else wrap(tidy(degrees, 9))


def run_probe(
    mask: Mask, point: Vec, settings: SearchSettings, previous_deg: float | None = None
) -> Probe:
    search = settings.search(mask, point, previous_deg)
    method, search.is_watched = METHODS[settings.method], True
    estimate = method.estimate(search)
    ring = check_ring(mask, point, settings.radius)
    status, explanation = judge(estimate, ring, method.miss)
    return Probe(
        x=point.x,
        y=point.y,
        status=status,
        normal_deg=estimate.normal_deg,
        left_deg=estimate.left_deg,
        right_deg=estimate.right_deg,
        tests=search.tests,
        explanation=explanation,
        previous_deg=previous_deg,
        incoming=None,
        settings=settings,
        crossings=ring.crossings,
        steps=(Begun(), *search.steps, Concluded(estimate.normal_deg, estimate.source)),
        exact_deg=mask.exact_normal(point) if mask.exact_normal else None,
    )


def probe_from(
    mask: Mask, point: Vec, settings: SearchSettings, previous_deg: float | None
) -> Probe:
    """For things that move: when a search leads nowhere though a surface is there, try again.

    First without the previous normal, then with steps too fine to pass over a sharp tip.
    """
    result = run_probe(mask, point, settings, previous_deg)
    careful = replace(settings, method="linear", step=min(settings.step, 30 / settings.radius))
    for retry in (settings, careful) if previous_deg is not None else (careful,):
        if result.normal_deg is None and result.crossings and settings.method != CUSTOM:
            again = run_probe(mask, point, retry)
            result = replace(again, tests=result.tests + again.tests)
    return result


def tilted_start(mask: Mask, point: Vec, settings: SearchSettings) -> float | None:
    """A previous normal that makes the detectors travel, yet end on the unaided answer.

    The probe's own guess is so good that they would hardly move, which teaches little.
    """
    unaided = run_probe(mask, point, settings)
    if unaided.normal_deg is None:
        return None
    guess = guess_normal(settings.search(mask, point, None))
    for tilt in (32, -32, 24, -24, 16, -16, 8, -8):
        # A whole number of steps keeps `linear` on the very angles that it tests unaided.
        start = wrap(guess + round(tilt / settings.step) * settings.step)
        tilted = METHODS[settings.method].estimate(settings.search(mask, point, start))
        if tilted.normal_deg is None or tilted.trouble:
            continue
        if abs(turn_between(tilted.normal_deg, unaided.normal_deg)) < 1:
            return start
    return None


def probe(
    mask: Mask,
    at: Sequence[float],
    *,
    method: str = SearchSettings.method,
    radius: float = SearchSettings.radius,
    step: float = SearchSettings.step,
    tolerance: float = SearchSettings.tolerance,
    previous: float | None = None,
    incoming: Sequence[float] | None = None,
    snap: bool = False,
    shape: Mask | Sprite | None = None,
) -> Probe:
    """Estimate the surface normal at a point. The options are those of the command line."""
    settings = SearchSettings(method, radius, step, tolerance)
    point = limits.vector("the point", at)
    previous_deg = None if previous is None else wrap(limits.finite("previous", previous))
    vector = None if incoming is None else limits.vector("incoming", incoming)
    snapped = nearest_outline_point(mask, point) if snap else point
    result = probe_with(mask, as_sprite(shape), snapped or point, settings, previous_deg)
    result = result.reflecting(vector) if vector else result
    if snapped is None:
        note = "The mask has no outline to snap to. "
        return replace(result, explanation=note + result.explanation)
    return result


def probe_with(
    mask: Mask,
    sprite: Sprite | None,
    centre: Vec,
    settings: SearchSettings,
    previous_deg: float | None = None,
) -> Probe:
    """With a sprite, it is the probe of the largest contact, which holds the others."""
    if sprite is None:
        return run_probe(mask, centre, settings, previous_deg)
    overlap = overlap_at(mask, sprite, centre)
    if not overlap.contacts:
        nothing = Probe(
            *centre, "no-surface", None, None, None, 0, _CLEAR, None, None, settings, (), ()
        )
        return replace(nothing, steps=(SpriteStage("overlap"), Concluded(None)), overlap=overlap)
    first, *others = (probe_contact(mask, c.point, c.facing, settings) for c in overlap.contacts)
    if previous_deg is not None:
        first = run_probe(mask, first.point, settings, previous_deg)
    search = (step for step in first.steps if not isinstance(step, Begun))
    steps = SpriteStage("overlap"), SpriteStage("contact"), *search
    steps += SpriteStage("usual"), SpriteStage("way out")
    first = replace(first, is_aim_ours=previous_deg is None, steps=steps)
    return replace(first, overlap=overlap, others=tuple(others))


def probe_contact(mask: Mask, point: Vec, facing: Vec, settings: SearchSettings) -> Probe:
    """From a hair off the surface, so that rounding cannot put only one detector in solid."""
    previous_deg = facing.degrees if any(facing) else None
    return probe_from(mask, point + facing * HAIR, settings, previous_deg)
