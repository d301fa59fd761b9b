"""A function of the user's, as a plain value, and the process in which it is called.

Only a flag or a choice in the window loads one.
"""

import dataclasses
import os
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import msgspec

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.files import normalised, read_text
from visualizer.core.samples import referred_to
from visualizer.usercode.languages import LANGUAGES, PYTHON, Language
from visualizer.usercode.process import AgentProcess
from visualizer.usercode.protocol import (
    Failure,
    Load,
    Patch,
    ProcessRole,
    RawFailure,
    ReachedLine,
    Reply,
    Request,
    SourceLine,
    failure_of,
)
from visualizer.usercode.scripts.program import Program

PatchSource = Callable[[int, int], Patch]

_REPLIES = msgspec.json.Decoder(Reply)


class FunctionProcess:
    """Its process starts when it is first needed, and again after it has hung or died."""

    def __init__(self, command: Sequence[str], load: Load, program: Program | None) -> None:
        self._command, self._load, self.program = command, load, program
        self._process: AgentProcess | None = None
        self._lock = threading.RLock()
        self.losses = 0
        """How often its process has had to be ended."""

    def start(self) -> Reply:
        """Afresh, with none of what the user's code has remembered. Returns how loading went."""
        with self._lock:
            self.end()
            self._process = AgentProcess(self._command)
            (reply,) = self.ask([self._load])
            if reply.failure:
                self.end()
            return reply

    def reload(self, source: str, program: Program | None) -> Reply:
        """Other code for the same file, in the same process if that is still there."""
        self._load, self.program = msgspec.structs.replace(self._load, source=source), program
        return self.ask([self._load])[0] if self._process else self.start()

    def ask(self, requests: Sequence[Request], pixels: PatchSource | None = None) -> list[Reply]:
        """There is no reply to those after one that ends the process."""
        with self._lock:
            if self._process is None and (loaded := self.start()).failure:
                return [loaded]
            assert self._process is not None
            replies = []
            try:
                self._process.send(requests)
                for request in requests:
                    replies.append(reply := self._reply_to(self._process, request, pixels))
                    if reply.failure and reply.failure.kind in ("hung", "died"):
                        self.end()
                        break
            except BaseException:
                self.end()  # Or the next question would get the answer to this one.
                raise
            return replies

    def end(self) -> None:
        if process := self._process:
            self._process, self.losses = None, self.losses + 1
            process.end()

    def _reply_to(
        self, process: AgentProcess, request: Request, pixels: PatchSource | None
    ) -> Reply:
        while True:
            try:
                reply = _REPLIES.decode(process.receive(request.seconds))
            except msgspec.DecodeError:
                return Reply(failure=process.raw_failure)
            if reply.imports and self.program:
                process.send(self.program.source(reply.imports))
            elif reply.wants and pixels:
                process.send(pixels(*reply.wants))
            else:
                return self.program.explained(reply, request) if self.program else reply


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
        if (raw := reply.failure) is None:
            return None
        return failure_of(raw, self.source_of(raw.at) if raw.at else None, self.file.name)


_processes: WeakKeyDictionary[Function, dict[ProcessRole, FunctionProcess]] = WeakKeyDictionary()


def process_of(function: Function, role: ProcessRole = "judged") -> FunctionProcess:
    """Its process lasts for as long as anything holds the function."""
    if role not in (processes := _processes.setdefault(function, {})):
        file, language, texts = str(function.file), function.language, function.texts
        takes, seconds = function.contract.takes, limits.LOAD_SECONDS
        load = Load(file, "\n".join(texts[file]), function.name, takes, role, seconds=seconds)
        rewriter, lines_in = language.rewriter, partial(_lines_in, texts)
        program = Program(rewriter, lines_in, role == "followed") if rewriter else None
        processes[role] = FunctionProcess(language.command(texts[file][0]), load, program)
        weakref.finalize(function, processes[role].end)
    return processes[role]


def with_lines(function: Function, lines: tuple[str, ...], host: Function) -> Function | None:
    """As if its file held these. It takes over the spare process of `host`."""
    texts = function.texts | {str(function.file): lines}
    edited, process = dataclasses.replace(function, texts=texts), process_of(host, "spare")
    _processes[edited] = {"judged": process, "spare": process}
    rewriter = function.language.rewriter
    program = Program(rewriter, partial(_lines_in, texts), False) if rewriter else None
    return None if process.reload("\n".join(lines), program).failure else edited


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
        form = f"FILE:FUNCTION, with a file that ends in {', '.join(LANGUAGES)}"
        raise InputError(f"write it as {form}, not '{spec}'")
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


def _refusal(function: Function, raw: RawFailure, loaded: Reply) -> str:
    name, takes = function.name, ", ".join(function.contract.takes)
    match raw.kind:
        case "missing":
            return f"there is no function '{name}'. {suggest(name, raw.names)}"
        case "signature":
            return f"{name} must take ({takes}), but: {raw.message}"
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
