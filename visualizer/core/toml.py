"""TOML: parsing it with hints, writing it readably, and editing it with its comments kept."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit

from visualizer.core.errors import InputError, blame
from visualizer.core.files import BACKSLASH_HINT, is_file, read_text
from visualizer.core.saving import SEAL, save_document
from visualizer.core.tables import field_name

# What a word processor, a web page or Windows leaves in pasted text.
_PASTED = {
    "“”‘’": '; use straight quotes (") in place of curly ones',
    "\xa0": "; replace the non-breaking space with a plain one",
    "\\": f"; {BACKSLASH_HINT}",
}
_STRING = r""""{3}(?:\\[\s\S]|[^\\])*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^\\"])*+"|'[^']*+[']"""
_LINE = re.compile(rf"((?:[ \t]*+(?:{_STRING}|[^\s#]))*+)(.*)\n")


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


class Draft:
    """tomlkit drops a comment with its value, and binds one above a table to the table before.

    So it gets each line with only a serial number for a comment, by which the rest is put back.
    """

    def __init__(self, text: str) -> None:
        self._comments: list[tuple[str, str]] = []
        """For each line of code, the lines above it and the end of its own."""
        self._below, numbered = "", []
        for code, comment in _LINE.findall(text.removesuffix("\n") + "\n"):
            if code:
                numbered.append(f"{code}#{len(self._comments)}\n")
                self._comments.append((self._below, comment))
                self._below = ""
            elif SEAL not in comment:
                self._below += f"{comment}\n"
        self.numbered = "".join(numbered)
        self.has_comments = "#" in self._below + "".join(map("".join, self._comments))

    def restored(self, edited: str) -> str:
        """The comments of a line that has gone stay where it was."""
        lines = [(code, end.strip("# ")) for code, end in _LINE.findall(edited.rstrip() + "\n")]
        kept, gone, orphans = {serial for _, serial in lines}, "", {"": ""}
        for serial, (above, end) in enumerate(self._comments):
            if str(serial) in kept:
                orphans[str(serial)], gone = gone, ""
            else:
                gone += "".join(text for text in (above, f"{end.lstrip()}\n") if "#" in text)
        whole = []
        for code, own in lines:
            above, end = self._comments[int(own)] if own else ("", "")
            if code or not own:
                whole.append(f"{orphans[own]}{above}{code}{end}\n")
        return "".join(whole) + gone + self._below


@contextmanager
def editing(path: Path, if_new: str = "") -> Iterator[Any]:
    """Gives the file's document, and then saves it."""
    with blame(path):
        parse_toml(text := read_text(path) if is_file(path) and path.stat().st_size else if_new)
    draft = Draft(text)
    yield (document := tomlkit.parse(draft.numbered))
    with blame(path):
        parse_toml(edited := draft.restored(document.as_string()))
    save_document(path, as_in(path, edited), text.encode())


def as_in(path: Path, text: str) -> bytes:
    """With the line ends that the file has now."""
    uses_crlf = is_file(path) and b"\r\n" in path.read_bytes()
    return (text.replace("\n", "\r\n") if uses_crlf else text).encode()


def spelling(table: Mapping[str, Any], name: str) -> str:
    """A key of one character is a tile's, whose letter case counts."""
    return next((key for key in table if key[1:] and field_name(key) == name), name)


def set_field(table: Any, name: str, value: object) -> None:
    _revise(table, spelling(table, name), tomlkit.value(toml_value(value)), None)


def revise_table(table: Any, new: Any, was: Mapping[str, Any]) -> None:
    """Only what differs from `was` is touched, so a default that was spelled out stays."""
    for name in was.keys() - new.keys():
        table.pop(spelling(table, name), None)
    for name in new:
        _revise(table, spelling(table, name), new[name], was.get(name))


def _revise(holder: Any, key: str | int, new: Any, was: Any) -> None:
    old = holder[key] if isinstance(key, int) else holder.get(key)
    plain: Any = None if old is None else tomlkit.item(old).unwrap()
    # By their text, since false is equal to 0.
    if repr(tomlkit.item(new).unwrap()) in (repr(was), repr(plain)):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        revise_table(old, new, plain if was is None else was)
    elif isinstance(old, list) and type(old) is type(new):
        _revise_list(old, new, was if was and len(was) == len(old) else plain)
    else:
        holder[key] = new


def _revise_list(items: Any, new: Any, was: list[Any]) -> None:
    """Tables are matched by their names, and other items by their values."""

    def keys(values: list[Any]) -> list[str]:
        return [repr(own.get("name", own) if isinstance(own, dict) else own) for own in values]

    matcher = SequenceMatcher(None, keys(was), keys(new.unwrap()))
    for _, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
        paired = min(end - start, new_end - new_start)
        for index in range(paired):
            _revise(items, start + index, new[new_start + index], was[start + index])
        for index in reversed(range(start + paired, end)):
            del items[index]
        for index in range(paired, new_end - new_start):
            items.insert(start + index, new[new_start + index])
