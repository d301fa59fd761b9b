"""The file of causes that a team knows of, and means."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from visualizer.core.errors import InputError, blame
from visualizer.core.files import is_file, read_text
from visualizer.core.limits import Range
from visualizer.core.saving import save_document
from visualizer.core.tables import Table, check_version
from visualizer.core.toml import as_in, parse_toml, toml_lines
from visualizer.referee.faults import FAULT_KINDS, SNAG, STUCK, TELEPORT, Fault
from visualizer.referee.groups import SETTINGS, CodeLine, Origin
from visualizer.referee.twins import bare_code

VERSION = 1
_MOST_CAUSES = 10_000
_FIELDS = ("kind", "involves", "file", "code", "function", "twins", "body", "phase", "how")
# Version 0.2 stored the deciding line, and the line to mend only in the note.
_ROOT_IN_A_NOTE = re.compile(r"It begins earlier: .*?line \d+ of (.+?\.pyw?) .*?, in `(.*)`")


class Known(NamedTuple):
    origin: Origin
    is_serious: bool
    fault: Fault


class _Entry(NamedTuple):
    origin: Origin
    """With no lines."""
    file: str
    code: str
    function: str
    twins: int | None
    """How many lines above it have the same code: in its function, if that is given."""
    is_serious: bool
    is_traced: bool
    """Version 0.2 could trace less, and so its line may lie on the way from the one to mend."""
    has_root: bool


class Accepted:
    def __init__(self, path: Path, may_be_new: bool, sources: Path | None = None) -> None:
        """`sources` is the folder from which the files of causes are named."""
        self.path, self._sources, self._entries, self._text = path, sources, list[_Entry](), ""
        if is_file(path) or not may_be_new:
            with blame(path):
                self._text = read_text(path)
                self._entries = _entries_in(self._text)

    def covers(self, known: Known) -> bool:
        """A cause that was accepted as minor fails again once it is serious."""
        origin, is_serious, fault = known
        could_be_traced = (fault.cause.phase, fault.kind) == ("game", TELEPORT.name)
        via = fault.cause.root and fault.cause.root.root
        bare, line = origin._replace(line=CodeLine(), root=None), origin.root or origin.line
        # An entry that does not say how a line fails covers all its ways.
        ways = [bare, bare._replace(how="" if line.file else bare.how)]
        if origin.kind == STUCK.name:  # Version 0.2 called it a snag.
            ways += [each._replace(kind=SNAG.name) for each in ways]
        alike = (e for e in self._entries if e.origin in ways and e.is_serious >= is_serious)
        for entry in alike:
            older = [CodeLine.of(via)] if via else []
            older += [] if entry.has_root or could_be_traced else [origin.line]
            if any(
                self._is_of(each, entry) for each in (line, *(() if entry.is_traced else older))
            ):
                return True
        return False

    def _is_of(self, line: CodeLine, entry: _Entry) -> bool:
        if bare_code(line.file, line.code) != bare_code(entry.file, entry.code):
            return False
        above, function, above_in_function = line.twins
        if entry.function and function:
            is_that_twin = (function, above_in_function) == (entry.function, entry.twins)
        else:
            is_that_twin = entry.twins in (above, None)
        return is_that_twin and (line.file == entry.file or self._has_left_its_file(entry))

    def _has_left_its_file(self, entry: _Entry) -> bool:
        if self._sources is None:
            return False
        code, lines = bare_code(entry.file, entry.code), []
        with suppress(InputError):
            lines = read_text(self._sources / entry.file).split("\n")
        return bool(lines) and all(bare_code(entry.file, line) != code for line in lines)

    def add(self, causes: Iterable[Known]) -> int:
        """At the end, so that what the team wrote stays as it is. Returns how many were new."""
        text = self._text.rstrip("\n") + "\n" if self._text else f"version = {VERSION}\n"
        before = len(self._entries)
        for known in sorted(causes, key=lambda known: not known.is_serious):
            if not self.covers(known):
                text += "\n".join(["", "[[cause]]", *toml_lines(fields := _fields_of(known)), ""])
                self._entries.append(_entry_in(fields))
        if len(self._entries) > before or not self._text:
            save_document(self.path, as_in(self.path, text), self._text.encode())
            self._text = text
        return len(self._entries) - before


def _fields_of(known: Known) -> dict[str, Any]:
    origin = known.origin
    file, code, (above, function, above_in_function) = origin.root or origin.line
    place = file, code, function, above_in_function if function else above
    values = origin.kind, origin.involves, *place, origin.body, origin.phase, origin.how
    fields = {name: value for name, value in zip(_FIELDS, values, strict=True) if value}
    severity = "serious" if known.is_serious else "minor"
    return fields | {"traced": True, "severity": severity, "note": known.fault.explanation}


def _entries_in(text: str) -> list[_Entry]:
    raw, entries = parse_toml(text), []
    check_version(raw, VERSION)
    for place, fields in Table(raw, ("version", "cause")).each("cause", _MOST_CAUSES):
        with blame(place):
            entries.append(_entry_in(fields))
    return entries


def _entry_in(fields: Any) -> _Entry:
    table = Table(fields, (*_FIELDS, "traced", "severity", "note"))
    table.require("kind")
    file, code, function, body, phase, how, note = (
        table.text(name, "") for name in ("file", "code", "function", *_FIELDS[-3:], "note")
    )
    kind, involves = table.word("kind", "", FAULT_KINDS), table.word("involves", "", SETTINGS)
    twins: int | None = table.whole("twins", 0, Range(0, 1e6))
    root = _ROOT_IN_A_NOTE.search(note)
    is_traced = table.flag("traced", False)
    if root and not is_traced and root[2] != code and f"`{code[:80]}`. It begins earlier" in note:
        file, code, twins = root[1], root[2], None
    is_serious = table.word("severity", "serious", ("serious", "minor")) == "serious"
    origin = Origin(kind, involves, body=body, phase=phase, how=how)
    return _Entry(
        origin, file.replace("\\", "/"), code, function, twins, is_serious, is_traced, bool(root)
    )
