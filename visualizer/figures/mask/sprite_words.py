"""What a probe with a sprite does, in words."""

from visualizer.core.conventions import Convention
from visualizer.core.geometry import turn_between
from visualizer.core.text import count, number, pair
from visualizer.figures.draw.step_text import StepText
from visualizer.masks.overlap import Overlap, furthest_way_out
from visualizer.normals.probing import Probe
from visualizer.normals.steps import SpriteStage


def tell_sprite_stage(probe: Probe, stage: SpriteStage, convention: Convention) -> StepText:
    assert probe.overlap is not None
    overlap = probe.overlap
    if stage.name == "overlap":
        brief = f"{count(overlap.count, 'pixel')} of overlap"
        sentence = f"At {pair(overlap.centre)}, the sprite and the terrain have {brief}."
    elif stage.name == "contact":
        brief, sentence = count(len(overlap.contacts), "contact"), _contacts(overlap)
    elif stage.name == "usual":
        brief, sentence = "the usual answers", _usual(probe, overlap, convention)
    elif (out := overlap.way_out) is None:
        brief = "no way out"
        sentence = f"No place within {furthest_way_out(overlap.sprite)} px has room for the sprite."
    else:
        brief = f"way out {convention.vector_text(out, 2)}"
        sentence = (
            f"The shortest way out is {convention.vector_text(out, 2)}, or {number(out.length, 1)} "
            "px. Move the sprite by that, and it overlaps nothing."
        )
    return StepText(stage.name, brief, sentence)


def sprite_values(overlap: Overlap) -> dict[str, str | float | None]:
    return {
        "overlap_pixels": overlap.count,
        "contact": pair(overlap.contacts[0].point) if overlap.contacts else None,
        "way_out": overlap.way_out and pair(overlap.way_out),
    }


def _contacts(overlap: Overlap) -> str:
    first, *others = overlap.contacts
    if not any(first.facing):
        return (
            "The sprite is so deep that it covers none of the outline, so there is no true contact."
        )
    if others:
        return (
            f"It touches in {len(overlap.contacts)} places, and each has its own normal. "
            f"The search goes to the largest, at {pair(first.point)}."
        )
    return (
        f"The contact is {pair(first.point)}, the point of the outline nearest to the overlap's "
        "middle."
    )


def _usual(probe: Probe, overlap: Overlap, convention: Convention) -> str:
    away = ((overlap.first_pixel or probe.point) - probe.point).length
    first = (
        f"Games often take the first overlapping pixel, which is {number(away, 0)} px from the "
        "contact."
    )
    if not any(overlap.gradient):
        return (
            f"{first} Or they shift by a pixel and compare overlaps, which here gives no direction."
        )
    degrees = overlap.gradient.degrees
    off = (
        ""
        if probe.normal_deg is None
        else f", {abs(turn_between(degrees, probe.normal_deg)):.0f}° from the normal"
    )
    return (
        f"{first} Or they shift by a pixel and compare overlaps, which gives "
        f"{convention.angle_text(degrees)}{off}."
    )
