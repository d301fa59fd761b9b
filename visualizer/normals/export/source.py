"""One exported file: a language's frame, with the logic and the user's settings in it."""

import re
import textwrap
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from string import Template
from typing import NamedTuple

from visualizer.core.errors import InputError
from visualizer.core.saving import save_output
from visualizer.core.text import number
from visualizer.normals.export.languages.csharp import CSharp
from visualizer.normals.export.languages.gdscript import GDScript
from visualizer.normals.export.languages.javascript import Module, Script
from visualizer.normals.export.languages.lua import Lua
from visualizer.normals.export.languages.python import Python
from visualizer.normals.export.listing import MODULES_OF, listing_for
from visualizer.normals.export.printer import Printer
from visualizer.normals.export.solid_example import solid_notes, solid_test
from visualizer.normals.export.tuning import ExportOptions
from visualizer.normals.methods import METHODS
from visualizer.normals.probing import Probe, SearchSettings

EXPORTABLE = tuple(MODULES_OF)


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
        raise InputError(
            f"{settings.method} cannot be exported; choose from {', '.join(EXPORTABLE)}"
        )
    is_module = language == "javascript" and file_name.lower().endswith(".mjs")
    tuning = tuning or ExportOptions()
    listing, solidity = listing_for(settings, convention, tuning), tuning.solidity
    printer = (Module if is_module else LANGUAGES[language].printer)(listing)
    parts = {
        "always": True,
        settings.method: True,
        "module" if is_module else "script": True,
        "extend" if solidity.outside == "extend" else "bounded": True,
        "checks": bool(checks),
        "shape" if tuning.sprite else "shapeless": True,
        "lists": settings.method == "refined" or bool(tuning.sprite),
    }
    margin = printer.indent * printer.margin
    frame = _frame(language, {name for name, is_wanted in parts.items() if is_wanted}, margin)
    test = solid_test(solidity, printer)
    # Each line of the test needs the comment's lead.
    frame = re.sub(r"(?m)^(.*)\$test$", lambda at: "\n".join(at[1] + line for line in test), frame)
    public = [*listing.public, *(["self_test"] if checks else [])]
    lead = margin + printer.indent
    return Template(frame).substitute(
        summary="\n".join(printer.remarks(_summary(settings))),
        notes="\n".join(printer.remarks(solid_notes(solidity, printer))),
        beyond=printer.boolean(solidity.outside == "solid"),
        constants=printer.constants(),
        definitions=printer.definitions(),
        public=", ".join(public),
        fields="\n".join(f"{lead}{name} = {name}," for name in public[1:]),
        vectors="\n".join(f"{lead}{printer.data(_vector(probe))}," for probe in checks),
    )


def _frame(language: str, wanted: set[str], margin: str) -> str:
    """A frame is cut by lines such as "=== refined", which say who needs the part below.

    A part marked "inner" stands at the same depth as the definitions.
    """
    text = (resources.files(__package__) / "languages" / f"{language}.txt").read_text("utf-8")
    pieces = re.split(r"^=== (.*)\n", text, flags=re.MULTILINE)[1:]
    return "".join(
        textwrap.indent(part, margin if "inner" in names else "", lambda line: line[0] not in "$\n")
        for names, part in zip(map(str.split, pieces[::2]), pieces[1::2], strict=True)
        if names[0] in wanted
    )


def described(settings: SearchSettings) -> str:
    uses = (key for key in METHODS[settings.method].uses if key != "previous")
    numbers = ", ".join(f"{key} {number(getattr(settings, key), 6)}" for key in uses)
    return f"the method {settings.method} ({numbers})"


def _summary(settings: SearchSettings) -> str:
    return (
        f"Normals and bounces on pixel terrain, by {described(settings)}. "
        "x runs right and y down. Angles are degrees anticlockwise on screen, so a floor is 90."
    )


def _vector(probe: Probe) -> list[object]:
    pixels = [part for x, y, is_solid in probe.lookups if is_solid for part in (x, y)]
    return [probe.x, probe.y, probe.previous_deg, probe.to_dict()["normal_deg"], pixels]


def save_source(source: str, language: str, path: Path) -> Path | None:
    """Returns the copy of a file that was there and had to be kept."""
    return save_output(path, source.encode(), LANGUAGES[language].printer.comment + " {}")
