"""An estimator as source code for the user's own game."""

import json
import re
import textwrap
from collections.abc import Callable, Sequence
from importlib import resources
from string import Template
from typing import NamedTuple

from visualizer.core.conventions import CONVENTIONS
from visualizer.core.errors import InputError
from visualizer.core.text import number
from visualizer.normals.methods import METHODS
from visualizer.normals.probing import Probe, SearchSettings

EXPORTABLE = ("linear", "gallop", "refined")


class Language(NamedTuple):
    suffix: str
    comment: str
    spell: Callable[[object], str]
    """Nested lists of numbers and None, as a literal."""


LANGUAGES = {
    "lua": Language(
        ".lua",
        "--",
        lambda v: json.dumps(v).translate(str.maketrans("[]", "{}")).replace("null", "false"),
    ),
    "python": Language(".py", "#", repr),
    "javascript": Language(".js", "//", json.dumps),
}


def export_source(
    language: str, settings: SearchSettings, convention: str, checks: Sequence[Probe] = ()
) -> str:
    """`checks` become test vectors, which the exported `self_test` replays."""
    if settings.method not in EXPORTABLE:
        raise InputError(
            f"{settings.method} cannot be exported; choose from {', '.join(EXPORTABLE)}"
        )
    style, engine = LANGUAGES[language], CONVENTIONS[convention]
    template = (resources.files(__package__) / f"templates/{language}.txt").read_text("utf-8")
    wanted = {"always", settings.method} | ({"checks"} if checks else set())
    wanted |= {"wrapper"} if convention != "gamemaker" else set()
    # A template is cut by lines such as "=== linear gallop", which say who needs the part below.
    pieces = re.split(r"^=== (.*)\n", template, flags=re.MULTILINE)[1:]
    body = "".join(
        text
        for names, text in zip(pieces[::2], pieces[1::2], strict=True)
        if wanted & set(names.split())
    )

    per_unit = "180 / PI" if engine.radians else "1"
    solids = [[part for x, y, solid in p.lookups if solid for part in (x, y)] for p in checks]
    vectors = [
        [p.x, p.y, p.previous_deg, p.to_dict()["normal_deg"], pixels]
        for p, pixels in zip(checks, solids, strict=True)
    ]
    numbers = [
        f"{key} {number(getattr(settings, key), 6)}"
        for key in METHODS[settings.method].uses
        if key != "previous"
    ]
    header = (
        f"The surface normal of a pixel mask, by the method {settings.method} "
        f"({', '.join(numbers)}). "
        "is_solid(column, row) takes whole numbers; x runs right and y down. Angles are degrees "
        "anticlockwise on screen, so a floor is 90. previous_deg may be left out. Where there is "
        "no surface, nothing is returned."
    )
    fields = {key: repr(float(getattr(settings, key))) for key in ("radius", "step", "tolerance")}
    code = Template(body).substitute(
        fields,
        engine=convention,
        engine_summary=f"{engine.engines}. {engine.summary}".replace("°", "")
        .replace("π", "pi")
        .replace("Ö", "O"),
        degrees_per_unit=f"{'-' if engine.clockwise else ''}{per_unit}",
        lowest=-180 if engine.clockwise else 0,
        vectors="\n".join(f"    {style.spell(vector)}," for vector in vectors),
    )
    lead = f"{style.comment} "
    return f"{textwrap.fill(header, 96, initial_indent=lead, subsequent_indent=lead)}\n\n{code}"
