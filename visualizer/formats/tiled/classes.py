"""The defaults of classes. A map stores only the members that differ; its project has the rest."""

import itertools
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from visualizer.core.errors import InputError, blame, warning
from visualizer.core.files import normalised
from visualizer.formats.importing import Notes
from visualizer.formats.levels.meanings import plain
from visualizer.formats.tiled import model
from visualizer.formats.tiled.documents import read_document

_DEEPEST = 8


class _Class(Struct):
    name: str = ""
    type: str = ""
    members: list[model.Property] = []


class _Project(Struct, rename="camel"):
    property_types: list[_Class] = []


class Classes:
    def __init__(self, level: Path, notes: Notes) -> None:
        self._notes, self._members = notes, dict[str, list[model.Property]]()
        folder = normalised(level).parent
        found = (
            path
            for each in (folder, *folder.parents)
            for path in sorted(each.glob("*.tiled-project"))
        )
        if path := next(found, None):
            try:
                with blame(path):
                    project = model.convert(read_document(path), _Project)
            except InputError as error:
                notes.say(warning(f"the defaults of classes are left out. {error.brief}."))
            else:
                self._members = {
                    c.name: c.members for c in project.property_types if c.type == "class"
                }

    def properties_of(self, thing: model.Described) -> model.Properties:
        """The members of a property that is a class count as properties themselves."""
        return self.defaults_of(thing.kind) | self.own_properties(thing)

    def defaults_of(self, kind: str, depth: int = 0) -> model.Properties:
        return self._flattened(self._members.get(kind, ()), depth) if depth < _DEEPEST else {}

    def own_properties(self, thing: model.Described) -> model.Properties:
        given = thing.properties or []
        listed = (
            itertools.starmap(model.Property, given.items()) if isinstance(given, dict) else given
        )
        return self._flattened(listed, 0)

    def _flattened(self, properties: Iterable[model.Property], depth: int) -> model.Properties:
        found: model.Properties = {}
        for each in properties:
            if each.type == "list" or isinstance(each.value, list):
                self._notes.leave_out(f"the list property {each.name}")
            elif each.type == "class" or isinstance(each.value, dict):
                members = (
                    each.value.items() if isinstance(each.value, dict) and depth < _DEEPEST else ()
                )
                found |= self.defaults_of(each.propertytype or each.property_type, depth + 1)
                found |= self._flattened(itertools.starmap(model.Property, members), depth + 1)
            elif each.value is not None:
                found[plain(each.name)] = str(each.value).strip().lower()
        return found
