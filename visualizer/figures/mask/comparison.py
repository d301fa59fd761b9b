"""Every method's answer at one point, as a fan of arrows."""

from collections.abc import Iterator

from visualizer.audit.comparing import Comparison
from visualizer.core.geometry import Vec, direction
from visualizer.figures.draw.shapes import Circle, Key, Label, Line, Marker, Shape, Symbol
from visualizer.figures.draw.style import Style
from visualizer.figures.draw.theme import Colour, Theme
from visualizer.normals.methods import METHODS

_SYMBOLS: tuple[Symbol, ...] = ("dot", "triangle", "diamond", "square")


def method_look(method: str, theme: Theme) -> tuple[Colour, Symbol]:
    colours = (
        theme.left,
        theme.right,
        theme.previous,
        theme.incoming,
        theme.reflected,
        theme.muted,
        theme.normal,
        theme.failure,
    )
    index = list(METHODS).index(method)
    return colours[index % len(colours)], _SYMBOLS[index % len(_SYMBOLS)]


def comparison_shapes(
    comparison: Comparison, point: Vec, radius: float, style: Style
) -> Iterator[Shape]:
    """The arrows differ in length, so that those which agree can still be told apart."""
    theme, angle = style.theme, style.convention.angle_text
    yield Circle(point, radius, theme.text.faded(0.4), 1)
    if comparison.reference_deg is not None:
        way = direction(comparison.reference_deg)
        end = point + way * (1.8 * radius)
        yield Line((point - way * radius, end), theme.text.faded(0.6), 1, dash=4)
        yield Label(end, f"reference {angle(comparison.reference_deg)}", theme.text, way)
    for index, (name, probe) in enumerate(comparison.probes.items()):
        if probe.normal and probe.normal_deg is not None:
            colour, symbol = method_look(name, theme)
            tip = point + probe.normal * (radius * (1.65 - 0.18 * index))
            yield Line((point, tip), colour, 1.6, bold=True)
            yield Marker(tip, symbol, colour, 4.5)
            aside = probe.normal.perpendicular() * (-1) ** index
            yield Label(tip, f"{name} {angle(probe.normal_deg)}", colour, aside)
        else:
            yield Key(f"{name}: no surface", "cross", method_look(name, theme)[0])
    yield Marker(point, "dot", theme.text, 4)
