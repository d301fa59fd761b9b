"""A tile's collision shapes, grouped by what they are said to be."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from visualizer.core.geometry import Vec
from visualizer.formats.levels import meanings
from visualizer.formats.tiled.classes import Classes
from visualizer.formats.tiled.shapes import outline_of
from visualizer.formats.tiled.tilesets import MapTile
from visualizer.scenes.model.outlines import Outline
from visualizer.scenes.model.parts import PartType

Place = Callable[[float, float], Vec]
"""Where a point goes that is given in shares of the tile's size."""


def pieces_of(
    whole: PartType, tile: MapTile, place: Place, classes: Classes
) -> tuple[PartType, ...]:
    """One for each group of like shapes, such as a block and the spikes on top of it."""
    groups = defaultdict[tuple[tuple[str, ...], tuple[tuple[str, str], ...]], list[Outline]](list)
    for shape in tile.shapes:
        drawn, words = outline_of(shape), tuple(filter(None, (shape.kind, shape.name)))
        points = tuple(place(*tile.share_of(point)) for point in drawn.points)
        said = tuple(sorted(classes.properties_of(shape).items()))
        groups[words, said].append(Outline(points, drawn.is_open))
    pieces = []
    for (words, said), outlines in groups.items():
        own = PartType("", whole.form, classes=words, properties=dict(said))
        is_a_base = len(groups) > 1 and _is_to_stand_on(own)
        shared = _harmless(whole) if is_a_base else whole
        first, last = (shared, own) if len(groups) > 1 else (own, shared)
        pieces.append(
            replace(
                shared,
                classes=tuple(dict.fromkeys((*shared.classes, *words))),
                properties={**first.properties, **last.properties},
                outlines=tuple(outlines),
                is_marked_apart=is_a_base and not meanings.is_marked_solid(whole),
            )
        )
    return tuple(pieces) or (whole,)


def _is_to_stand_on(shape: PartType) -> bool:
    return meanings.is_marked_solid(shape) or meanings.one_way_face(shape) is not None


def _harmless(tile: PartType) -> PartType:
    """A tile of the class Spikes may still have a base that is marked as solid."""
    return replace(
        tile,
        name="" if meanings.is_a_harm(tile.name) else tile.name,
        classes=tuple(word for word in tile.classes if not meanings.is_a_harm(word)),
        properties={k: v for k, v in tile.properties.items() if not meanings.is_a_harm(k)},
    )
