"""A probe as the user places it: at a point, or with a sprite whose contacts give the points."""

from collections.abc import Sequence
from dataclasses import replace

from visualizer.core import limits
from visualizer.core.geometry import Vec, wrap
from visualizer.masks.mask import Mask
from visualizer.masks.outline import nearest_outline_point
from visualizer.masks.overlap import ContactPatch, overlap_at
from visualizer.masks.sprite import Sprite, as_sprite
from visualizer.normals.probing import Probe, SearchSettings, probe_from, run_probe
from visualizer.normals.steps import Begun, Concluded, SpriteStage

_HAIR = 1e-6
_CLEAR = "The sprite overlaps no solid pixel, so there is no contact."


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
    first, *others = (probe_contact(mask, each, settings) for each in overlap.contacts)
    if previous_deg is not None:
        first = run_probe(mask, first.point, settings, previous_deg)
    search = (step for step in first.steps if not isinstance(step, Begun))
    steps = SpriteStage("overlap"), SpriteStage("contact"), *search
    steps += SpriteStage("usual"), SpriteStage("way out")
    return replace(
        first, is_aim_ours=previous_deg is None, steps=steps, overlap=overlap, others=tuple(others)
    )


def probe_contact(mask: Mask, contact: ContactPatch, settings: SearchSettings) -> Probe:
    facing = contact.facing.degrees if any(contact.facing) else None
    # A hair off the surface, so that rounding cannot put only one detector in solid.
    return probe_from(mask, contact.point + contact.facing * _HAIR, settings, facing)
