"""Parsing TOML, with hints for the usual slips, and writing it readably."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit

from visualizer.core.errors import InputError
from visualizer.core.files import BACKSLASH_HINT

# What a word processor, a web page or Windows leaves in pasted text.
_PASTED = {
    "“”‘’": '; use straight quotes (") in place of curly ones',
    "\xa0": "; replace the non-breaking space with a plain one",
    "\\": f"; {BACKSLASH_HINT}",
}


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1] if found else ""
        hint = "".join(words for marks, words in _PASTED.items() if set(line) & set(marks))
        raise InputError(f"this is not valid TOML: {error}{hint}") from None
    except RecursionError:
        raise InputError("this is not valid TOML: it is nested too deeply") from None


def toml_value(value: object) -> str:
    """On one line, and whole numbers with no point."""
    if isinstance(value, Mapping):
        return "{ " + ", ".join(toml_lines(value)) + " }" if value else "{}"
    if isinstance(value, Sequence) and not isinstance(value, str):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if isinstance(value, str):
        # A file name's stray bytes are not Unicode, and TOML holds nothing else.
        value = value.encode(errors="replace").decode()
    return tomlkit.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")


def toml_lines(fields: Mapping[str, object]) -> list[str]:
    return [
        f"{name if re.fullmatch(r'[a-z_]{2,}', name) else toml_value(name)} = {toml_value(value)}"
        for name, value in fields.items()
    ]
