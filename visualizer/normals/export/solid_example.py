"""The user's solid rule, as the test in the example of `is_solid`."""

import ast
import textwrap

from visualizer.core.text import number
from visualizer.masks.picture import Picture
from visualizer.masks.rules import HALF
from visualizer.normals.export.printer import Printer
from visualizer.normals.export.tuning import Solidity

# Pillow's own weights, so that a pixel at the threshold falls on the same side.
_BRIGHTNESS = "(19595 * r + 38470 * g + 7471 * b) / 65536.0"
_WIDTH = 76


def solid_test(solidity: Solidity, printer: Printer) -> list[str]:
    """The lines of a statement that returns it, from the channels r, g, b and a of 0 to 255."""
    test = _test(solidity)
    tree = ast.parse(f"not ({test})" if solidity.invert else test, mode="eval").body
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in ("r", "g", "b", "a"):
            node.id = printer.channel.format(node.id)
    text = printer.text(tree)
    if len(text) > _WIDTH:
        text = "\n".join(["(", *(f"    {line}" for line in textwrap.wrap(text, _WIDTH)), ")"])
    return printer.patterns["simple"].format(f"return {text}").splitlines()


def solid_notes(solidity: Solidity, printer: Printer) -> str:
    """The rule's name, and whatever the example leaves to the user."""
    rule = "alpha" if solidity.rule.kind == "auto" else solidity.rule
    notes = [
        f"The example below follows the solid rule {rule}{', inverted' * solidity.invert}, "
        f"with the outside as {solidity.outside}."
    ]
    if "palette_index" in _test(solidity):
        notes.append(
            f"You must write {printer.name('palette_index')}, "
            "because this rule cannot be told from a pixel's colour."
        )
    if solidity.crop:
        box = ", ".join(number(part) for part in solidity.crop)
        notes.append(f"Give it only the part that was cropped: {box} (left, top, width, height).")
    if solidity.clean > 1:
        notes.append(f"It does not remove specks and holes of fewer than {solidity.clean} pixels.")
    return " ".join(notes)


def _test(solidity: Solidity) -> str:
    kind, values = solidity.rule.kind, solidity.rule.values
    if kind in ("auto", "alpha"):
        return f"a >= {values[0] if values else HALF}"
    if kind in ("dark", "light"):
        return f"a >= {HALF} and {_BRIGHTNESS} {'<' if kind == 'dark' else '>='} {values[0] - 0.5}"
    if kind == "index":
        by_index = " or ".join(f"palette_index(column, row) == {index}" for index in values)
        return _by_colour(values, solidity.picture) or by_index
    colours = " or ".join(_has(*colour.to_bytes(3, "big")) for colour in values)
    return f"a >= {HALF} and {'not ' * (kind == 'key')}({colours})"


def _by_colour(indices: tuple[int, ...], picture: Picture | None) -> str | None:
    """An engine gives colours, not indices. None unless the colours say the same."""
    if picture is None or picture.table is None:
        return None
    # Loaders do not agree on the colour of a clear pixel.
    tests = [_has(*colour) if colour[3] else "a == 0" for colour in picture.table.tolist()]
    chosen = dict.fromkeys(tests[index] for index in indices)
    others = (index for index, count in enumerate(picture.image.histogram()) if count)
    if any(tests[index] in chosen for index in others if index not in indices):
        return None
    return " or ".join(chosen)


def _has(*channels: int) -> str:
    return " and ".join(f"{name} == {value}" for name, value in zip("rgba", channels, strict=False))
