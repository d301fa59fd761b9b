"""One exported file: a language's frame, with the logic, the user's settings and a self-test."""

import ast
import os
import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from importlib import resources
from keyword import iskeyword
from pathlib import Path
from string import Template
from typing import NamedTuple

from visualizer.core.errors import InputError
from visualizer.core.saving import save_output
from visualizer.core.text import number
from visualizer.terrain.export.definitions import (
    EXPORTABLE,
    ExportOptions,
    Logic,
    Solidity,
    listing_for,
)
from visualizer.terrain.export.languages.csharp import CSharp
from visualizer.terrain.export.languages.gdscript import GDScript
from visualizer.terrain.export.languages.javascript import Module, Script
from visualizer.terrain.export.languages.lua import Lua
from visualizer.terrain.export.languages.python import Python
from visualizer.terrain.export.printer import Printer
from visualizer.terrain.masks.picture import Picture
from visualizer.terrain.masks.rules import HALF
from visualizer.terrain.normals.methods import METHODS
from visualizer.terrain.normals.probing import Probe, SearchSettings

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
    named = f"the solid rule {rule}, inverted" if solidity.invert else f"the solid rule {rule}"
    notes = [f"The example below follows {named}, with the outside as {solidity.outside}."]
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
    return f"a >= {HALF} and {'not ' if kind == 'key' else ''}({colours})"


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


class ExportLanguage(NamedTuple):
    title: str
    file_name: str
    printer: type[Printer]


LANGUAGES = {
    "lua": ExportLanguage("Lua", "surface_normal.lua", Lua),
    "python": ExportLanguage("Python", "surface_normal.py", Python),
    "javascript": ExportLanguage("JavaScript", "surface_normal.mjs", Script),
    "gdscript": ExportLanguage("GDScript", "surface_normal.gd", GDScript),
    "csharp": ExportLanguage("C#", "PixelTerrain.cs", CSharp),
}


def export_source(
    language: str,
    settings: SearchSettings,
    convention: str,
    checks: Sequence[Probe] = (),
    file_name: str = "",
    tuning: ExportOptions | None = None,
) -> str:
    """`checks` become test vectors, which the exported `self_test` replays."""
    if settings.method not in EXPORTABLE:
        choices = ", ".join(EXPORTABLE)
        raise InputError(f"{settings.method} cannot be exported; choose from {choices}")
    is_module = language == "javascript" and file_name.lower().endswith(".mjs")
    tuning = tuning or ExportOptions()
    listing, solidity = listing_for(settings, convention, tuning), tuning.solidity
    printer = (Module if is_module else LANGUAGES[language].printer)(listing)
    parts = {
        settings.method: True,
        "module" if is_module else "script": True,
        "checks": bool(checks),
        "shape" if tuning.sprite else "shapeless": True,
        "lists": settings.method == "refined" or bool(tuning.sprite),
        "typed": bool(listing.records),
    }
    margin = printer.indent * printer.margin
    frame = _frame(f"languages/{language}.txt", parts, tuning, printer)
    notes = solid_notes(solidity, printer)
    if tuning.is_normal_only:  # A lesson needs no example of reading an image.
        frame = "$summary\n$notes\n" + frame[frame.index("\n\n") + 1 :]
        notes = f"You give it {printer.name('is_solid')}(column, row), which tests one pixel."
    public = [*listing.public, *(["self_test"] if checks else [])]
    lead = margin + printer.indent
    return Template(frame).substitute(
        summary="\n".join(printer.remarks(_summary(settings, tuning))),
        notes="\n".join(printer.remarks(notes)),
        beyond=printer.boolean(solidity.outside == "solid"),
        constants=printer.constants(),
        definitions=printer.definitions(),
        public=", ".join(public),
        fields="\n".join(f"{lead}{name} = {name}," for name in public[1:]),
        vectors="\n".join(f"{lead}{printer.data(_vector(probe))}," for probe in checks),
    )


def demo_source(code: Path, image: Path, tuning: ExportOptions) -> str:
    """A pygame program that stands beside the exported `code`."""
    if not code.stem.isidentifier() or iskeyword(code.stem) or code.suffix != ".py":
        raise InputError(f"a demo cannot import {code.name}. Name it like surface_normal.py")
    solidity, printer = tuning.solidity, Python(Logic([], [], {}, {}, [], True))
    image = image.resolve()
    with suppress(ValueError):  # On Windows, it may be on another drive.
        image = Path(os.path.relpath(image, code.resolve().parent))
    parts = {"cropped": bool(solidity.crop), "indexed": "palette_index" in _test(solidity)}
    return Template(_frame("demo.txt", parts, tuning, printer)).substitute(
        module=code.stem,
        restitution=tuning.restitution,
        image=ascii(image.as_posix()),
        crop=tuple(map(round, solidity.crop or ())),
        beyond=solidity.outside == "solid",
    )


def _frame(name: str, parts: dict[str, bool], tuning: ExportOptions, printer: Printer) -> str:
    """A frame is cut by lines such as "=== refined", which say who needs the part below.

    A part marked "inner" stands at the same depth as the definitions.
    """
    solidity, margin = tuning.solidity, printer.indent * printer.margin
    wanted = {"always", "normal" if tuning.is_normal_only else "bouncing"}
    wanted |= {"extend" if solidity.outside == "extend" else "bounded", *filter(parts.get, parts)}
    text = (resources.files(__package__) / name).read_text("utf-8")
    pieces = re.split(r"^=== (.*)\n", text, flags=re.MULTILINE)[1:]
    frame = "".join(
        textwrap.indent(part, margin if "inner" in names else "", lambda line: line[0] not in "$\n")
        for names, part in zip(map(str.split, pieces[::2]), pieces[1::2], strict=True)
        if names[0] in wanted
    )
    test = solid_test(solidity, printer)
    # Each line of the test needs the comment's lead.
    return re.sub(r"(?m)^(.*)\$test$", lambda at: "\n".join(at[1] + line for line in test), frame)


def described(settings: SearchSettings) -> str:
    uses = (key for key in METHODS[settings.method].uses if key != "previous")
    numbers = ", ".join(f"{key} {number(getattr(settings, key), 6)}" for key in uses)
    return f"the method {settings.method} ({numbers})"


def _summary(settings: SearchSettings, tuning: ExportOptions) -> str:
    what = "Normals" if tuning.is_normal_only else "Normals and bounces"
    return (
        f"{what} on pixel terrain, by {described(settings)}. "
        "x runs right and y down. Angles are degrees anticlockwise on screen, so a floor is 90."
    )


def _vector(probe: Probe) -> list[object]:
    pixels = [part for x, y, is_solid in probe.lookups if is_solid for part in (x, y)]
    return [probe.x, probe.y, probe.previous_deg, probe.to_dict()["normal_deg"], pixels]


def save_source(source: str, language: str, path: Path) -> Path | None:
    """Returns the copy of a file that was there and had to be kept."""
    return save_output(path, source.encode(), LANGUAGES[language].printer.comment + " {}")


def demo_path(code: Path) -> Path:
    return code.with_name(f"{code.stem}_demo.py")
