"""The file of causes that a team knows of, and means."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from visualizer.core.errors import blame
from visualizer.core.files import is_file, read_text
from visualizer.core.limits import Range
from visualizer.core.saving import save_document
from visualizer.core.tables import Table, check_version
from visualizer.formats.toml import parse_toml, toml_lines
from visualizer.referee.groups import SETTINGS, Origin
from visualizer.referee.kinds import FAULT_KINDS

VERSION = 1
_MOST_CAUSES = 10_000
_TEXTS = ("file", "code", "body", "phase", "how")


class Known(NamedTuple):
    origin: Origin
    is_serious: bool
    note: str = ""


class Accepted:
    def __init__(self, path: Path, may_be_new: bool) -> None:
        self.path, self._known = path, dict[Origin, Known]()
        self._text = ""
        if is_file(path) or not may_be_new:
            with blame(path):
                self._text = read_text(path)
                self._known = {_key(each.origin): each for each in _causes_in(self._text)}

    def covers(self, origin: Origin, is_serious: bool) -> bool:
        """A cause that was accepted as minor fails again once it is serious."""
        known = self._known.get(_key(origin))
        return known is not None and known.is_serious >= is_serious

    def add(self, causes: Iterable[Known]) -> int:
        """At the end, so that what the team wrote stays as it is. Returns how many were new."""
        fresh = {
            _key(c.origin): c
            for c in sorted(causes, key=lambda c: c.is_serious)
            if not self.covers(*c[:2])
        }
        text = self._text.rstrip("\n") + "\n" if self._text else f"version = {VERSION}\n"
        for origin, is_serious, note in fresh.values():
            fields = {name: value for name, value in origin._asdict().items() if value}
            fields |= {"severity": "serious" if is_serious else "minor", "note": note}
            text += "\n".join(["", "[[cause]]", *toml_lines(fields), ""])
        if fresh or not self._text:
            as_opened = self.path.read_bytes() if self._text else b""
            save_document(self.path, text.encode(), as_opened)
        self._known, self._text = self._known | fresh, text
        return len(fresh)


def _key(origin: Origin) -> Origin:
    """A formatter may change the spaces in a line."""
    return origin._replace(file=origin.file.replace("\\", "/"), code="".join(origin.code.split()))


def _causes_in(text: str) -> list[Known]:
    raw = parse_toml(text)
    check_version(raw, VERSION)
    causes = []
    for place, fields in Table(raw, ("version", "cause")).each("cause", _MOST_CAUSES):
        with blame(place):
            table = Table(fields, (*Origin._fields, "severity", "note"))
            table.require("kind")
            texts: dict[str, Any] = {name: table.text(name, "") for name in _TEXTS}
            kind, involves = (
                table.word("kind", "", FAULT_KINDS),
                table.word("involves", "", SETTINGS),
            )
            origin = Origin(kind, involves, twins=table.whole("twins", 0, Range(0, 1e6)), **texts)
            severity = table.word("severity", "serious", ("serious", "minor"))
            causes.append(Known(origin, severity == "serious"))
    return sorted(causes, key=lambda known: known.is_serious)
