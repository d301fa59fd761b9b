"""A function of the user's, as a plain value. Only a flag or a choice in the window loads one."""

import os
import sys
import weakref
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.files import normalised, read_text
from visualizer.core.samples import referred_to
from visualizer.guests.failures import Failure, failure_of
from visualizer.guests.guest import Guest
from visualizer.guests.protocol import Load, Mishap, ReachedLine, Reply
from visualizer.guests.source import SourceLine

_AGENTS = Path(__file__).parent / "agents"

# No bytecode: it is stale after two saves in one second, and would litter the user's folder.
PYTHON_AGENT = "-B", "-u", str(_AGENTS / "python" / "start.py")
LANGUAGES = {".py": (sys.executable, *PYTHON_AGENT, "function")}
"""By a file's suffix, the command that starts its agent."""


class Contract(NamedTuple):
    usual_name: str
    takes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Function:
    file: Path
    name: str
    contract: Contract
    texts: dict[str, tuple[str, ...]] = field(repr=False)
    """The lines of its own file and of those that it imports, as they were when it was loaded."""

    @property
    def spec(self) -> str:
        return f"{self.file}:{self.name}"

    @property
    def title(self) -> str:
        return f"{self.file.name}:{self.name}"

    def source_of(self, line: ReachedLine) -> SourceLine:
        name, lines, variables = self.name_of(line.file), self.lines_in(line.file), line.variables
        return SourceLine(name, lines, line.number, line.function, tuple(variables.items()))

    def name_of(self, file: str) -> str:
        """From the function's own folder."""
        return Path(os.path.relpath(file, self.file.parent)).as_posix()

    def lines_in(self, file: str) -> tuple[str, ...]:
        if file not in self.texts:
            self.texts[file] = ()
            with suppress(InputError):
                self.texts[file] = tuple(read_text(file).split("\n"))
        return self.texts[file]

    def failure_in(self, reply: Reply) -> Failure | None:
        if (mishap := reply.failure) is None:
            return None
        return failure_of(mishap, self.source_of(mishap.at) if mishap.at else None, self.file.name)


_guests: WeakKeyDictionary[Function, Guest] = WeakKeyDictionary()


def guest_of(function: Function) -> Guest:
    """Its process lasts for as long as anything holds the function."""
    if (guest := _guests.get(function)) is None:
        file, seconds = str(function.file), limits.LOAD_SECONDS
        source = "\n".join(function.texts[file])
        load = Load(file, source, function.name, function.contract.takes, seconds=seconds)
        guest = _guests[function] = Guest(LANGUAGES[function.file.suffix.lower()], load)
        weakref.finalize(function, guest.end)
    return guest


def names_a_function(text: str) -> bool:
    return any(Path(name).suffix.lower() in LANGUAGES for name in (text, text.rpartition(":")[0]))


def split_spec(spec: str, usual_name: str) -> tuple[str, str]:
    if not names_a_function(spec):
        raise InputError(f"write it as FILE.py:FUNCTION, not '{spec}'")
    is_bare = Path(spec).suffix.lower() in LANGUAGES
    file, _, name = (spec, "", "") if is_bare else spec.rpartition(":")
    return file, name or usual_name


def load_function(spec: str, contract: Contract) -> Function:
    """FILE:FUNCTION, where `sample:` names a bundled file. Each call reads it afresh."""
    file, name = split_spec(spec, contract.usual_name)
    path = normalised(referred_to(file, Path()) if file.startswith("sample:") else Path(file))
    with blame(file):
        texts = {str(path): tuple(read_text(path).split("\n"))}
        function = Function(path, name, contract, texts)
        loaded = guest_of(function).start()
        for neighbour in loaded.files:
            function.lines_in(neighbour)
        if loaded.failure:
            raise InputError(_refusal(function, loaded.failure, loaded))
    return function


def _refusal(function: Function, mishap: Mishap, loaded: Reply) -> str:
    name, takes = function.name, ", ".join(function.contract.takes)
    match mishap.kind:
        case "missing":
            return f"there is no function '{name}'. {suggest(name, mishap.names)}"
        case "signature":
            return f"{name} must take ({takes}), but: {mishap.message}"
        case "async":
            return f"{name} is async. Give a plain function, which returns its answer at once"
        case "hung":
            return f"it was stopped, as importing it took over {limits.LOAD_SECONDS} seconds"
    return f"it {function.failure_in(loaded)}"
