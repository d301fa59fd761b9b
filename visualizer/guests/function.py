"""A function of the user's, as a plain value. Only a flag or a choice in the window loads one."""

import os
import weakref
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.files import normalised, read_text
from visualizer.core.samples import referred_to
from visualizer.guests.failures import Failure, failure_of
from visualizer.guests.guest import FunctionProcess
from visualizer.guests.languages import LANGUAGES, PYTHON, Language
from visualizer.guests.protocol import Load, RawFailure, ReachedLine, Reply, Role
from visualizer.guests.scripts.program import Program
from visualizer.guests.source import SourceLine


class Contract(NamedTuple):
    usual_name: str
    takes: tuple[str, ...]
    is_for_python_only: bool = False


@dataclass(eq=False)
class Function:
    file: Path
    name: str
    contract: Contract
    texts: dict[str, tuple[str, ...]] = field(repr=False)
    """The lines of its own file and of those that it imports, as they were when it was loaded."""
    takes_state: bool = False

    @property
    def language(self) -> Language:
        return LANGUAGES[self.file.suffix.lower()]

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
        return _lines_in(self.texts, file)

    def failure_in(self, reply: Reply) -> Failure | None:
        if (raw_failure := reply.failure) is None:
            return None
        return failure_of(
            raw_failure, self.source_of(raw_failure.at) if raw_failure.at else None, self.file.name
        )


_processes: WeakKeyDictionary[Function, dict[Role, FunctionProcess]] = WeakKeyDictionary()


def process_of(function: Function, role: Role = "judged") -> FunctionProcess:
    """Its process lasts for as long as anything holds the function."""
    if role not in (guests := _processes.setdefault(function, {})):
        file, language, texts = str(function.file), function.language, function.texts
        takes, seconds = function.contract.takes, limits.LOAD_SECONDS
        load = Load(file, "\n".join(texts[file]), function.name, takes, role, seconds=seconds)
        rewriter, lines_in = language.rewriter, partial(_lines_in, texts)
        program = Program(rewriter, lines_in, role == "followed") if rewriter else None
        guests[role] = FunctionProcess(language.command(texts[file][0]), load, program)
        weakref.finalize(function, guests[role].end)
    return guests[role]


def _lines_in(texts: dict[str, tuple[str, ...]], file: str) -> tuple[str, ...]:
    if file not in texts:
        texts[file] = ()
        with suppress(InputError):
            texts[file] = tuple(read_text(file).split("\n"))
    return texts[file]


def names_a_function(text: str) -> bool:
    return any(Path(name).suffix.lower() in LANGUAGES for name in (text, text.rpartition(":")[0]))


def split_spec(spec: str, usual_name: str) -> tuple[str, str]:
    if not names_a_function(spec):
        raise InputError(
            f"write it as FILE:FUNCTION, with a file that ends in {', '.join(LANGUAGES)}, "
            f"not '{spec}'"
        )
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
        if contract.is_for_python_only and function.language is not PYTHON:
            raise InputError(f"{contract.usual_name} must be written in Python")
        loaded = process_of(function).start()
        function.takes_state = loaded.takes_state
        for neighbour in loaded.files:
            function.lines_in(neighbour)
        if loaded.failure:
            raise InputError(_refusal(function, loaded.failure, loaded))
    return function


def _refusal(function: Function, raw_failure: RawFailure, loaded: Reply) -> str:
    name, takes = function.name, ", ".join(function.contract.takes)
    match raw_failure.kind:
        case "missing":
            return f"there is no function '{name}'. {suggest(name, raw_failure.names)}"
        case "signature":
            return f"{name} must take ({takes}), but: {raw_failure.message}"
        case "async":
            return f"{name} is async. Give a plain function, which returns its answer at once"
        case "loops":
            return (
                f"importing it starts the game's loop. To hunt the whole game as it is, use "
                f"`hunt {function.file.name}` with no --move. To test one function, put the loop "
                'under `if __name__ == "__main__":`'
            )
        case "hung":
            return f"it was stopped, as importing it took over {limits.LOAD_SECONDS} seconds"
    return f"it {function.failure_in(loaded)}"
