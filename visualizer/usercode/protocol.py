"""What we and an agent say to each other, as JSON in UTF-8 on its standard input and output.

We write a list of requests on one line. The agent writes one `Reply` on a line for each, in order.
It sends what the user's code prints to standard error, and ends when its input does.
"""

from typing import Any, Literal

from msgspec import Struct

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import Phrase, pair, phrase
from visualizer.referee.flow import Flow

ProcessRole = Literal["judged", "spare", "followed"]
"""A function has a process for each. The first two run it as it was written, and the spare takes
the calls that are no part of the run. Only the last is watched, and only the first may print."""


class SourceLine(Struct, frozen=True):
    """Where the user's code has got to: a line, and the variables that it can see."""

    file: str
    lines: tuple[str, ...]
    """All of the file, as it was when it was loaded."""
    number: int
    function: str
    variables: tuple[tuple[str, str], ...]
    """Each with its value in brief. The values themselves may change later."""

    @property
    def text(self) -> str:
        return self.lines[self.number - 1].strip() if 0 < self.number <= len(self.lines) else ""


def at_rest(source: SourceLine) -> SourceLine:
    """The same file, with no line running."""
    return SourceLine(source.file, source.lines, 0, "", ())


class Request(Struct, tag_field="do", kw_only=True):
    seconds: float
    """After this long the agent should reply that it hung, and where. Soon after, it is killed."""


class Load(Request, tag="load"):
    """The first, and again after an edit. The reply has `takes_state` and the `files` it read."""

    file: str
    source: str
    name: str
    takes: tuple[str, ...]
    role: ProcessRole


class CallMove(Request, tag="move"):
    """Call move(box, step, solids). If it is watched, the reply has each of its `lines`."""

    box: Box
    step: Vec
    solids: list[Box]
    shapes: list[tuple[int, str | None, list[Vec] | None]]
    """For each solid that is not a plain block: its index, its one-way face and its corners."""
    is_watched: bool
    state: str = ""
    """What the last reply for this body had, for a function that takes a fourth argument."""


class CallNormal(Request, tag="normal"):
    """Call surface_normal(is_solid, x, y, previous). If it is watched, each read has a line."""

    point: Vec
    previous: float
    is_watched: bool


class Patch(Struct):
    """A square of the mask, which we write on a line of its own when a reply `wants` a pixel."""

    left: int
    top: int
    side: int
    pixels: str
    """Row by row, with 1 for solid and 0 for free."""


class ReachedLine(Struct):
    """A line of the user's, just before it runs."""

    file: str
    number: int
    function: str = ""
    variables: dict[str, str] = {}
    """Each value in brief."""
    numbers: dict[str, tuple[float, ...]] = {}
    """Of the variables that hold a number, a pair or a rectangle."""


_InACall = Literal["raised", "exited", "hung", "died", "greedy", "state"]
_InLoading = Literal["missing", "signature", "async", "loops"]


class RawFailure(Struct):
    kind: Literal[_InACall, _InLoading, "ours", "unsupported"]
    error: str = ""
    """The exception's type."""
    message: str = ""
    at: ReachedLine | None = None
    site: int | None = None
    """In place of `at`, from code that we have rewritten."""
    names: list[str] = []
    """The functions that there are, when the one asked for is missing."""


class Reply(Struct):
    value: Any = None
    """What the function returned, as far as JSON can hold it."""
    shown: str = ""
    """The same as its language would print it, unless it is a plain pair of numbers."""
    failure: RawFailure | None = None
    lines: list[ReachedLine | None] = []
    last: ReachedLine | None = None
    """Where a watched call returned."""
    flow: Flow | None = None
    """How a watched move made its result. Without it, no line is blamed."""
    reads: list[tuple[int, int]] = []
    files: list[str] = []
    """Those of the user's own that were imported."""
    takes_state: bool = False
    """Of a load."""
    state: str = ""
    """After a move, as JSON. What JSON cannot hold is written as {"!": [its type, its parts]}."""
    events: list[list[Any]] = []
    """In place of the lines and the flow, from code that we have rewritten. The last has no site,
    and holds the result."""
    imports: str = ""
    """If this is given, the request has not ended: it waits for this file's text, as a string."""
    wants: tuple[int, int] | None = None
    """If this is given, the call has not ended: it waits for a `Patch` with this pixel in it."""


class Failure(Struct, frozen=True):
    """How a call of the user's function went wrong."""

    kind: str
    """That of the `RawFailure`, or "answered" for a result that we cannot use."""
    words: Phrase
    """To follow the function's name."""
    source: SourceLine | None = None
    error: str = ""

    @property
    def is_fatal(self) -> bool:
        """Whether it cost the process, so that another try would be slow."""
        return self.kind in ("hung", "died")

    def __str__(self) -> str:
        return str(self.words)


_TEMPLATES = {
    "raised": "raised {error}{at}: {message}",
    "exited": "called {exit}{at}",
    "hung": "was stopped after {seconds} seconds{at}",
    "died": "ended the process that it was running in{at}",
    "state": "left {message} in its state, which may hold only numbers, text, lists and tables",
    "greedy": "was stopped after {message} tests",
}


def failure_of(
    raw: RawFailure, source: SourceLine | None, own_file: str, seconds: float = 0
) -> Failure:
    at = f" at line {source.number}" if source else ""
    at += f" of {source.file}" if source and source.file != own_file else ""
    facts = {"error": raw.error, "message": raw.message.removesuffix("."), "at": at}
    facts["exit"] = "sys.exit" if raw.error == "SystemExit" else raw.error
    template = _TEMPLATES.get(raw.kind, "could not be loaded again")
    template = template if raw.message else template.removesuffix(": {message}")
    words = phrase(template, seconds=seconds or limits.CALL_SECONDS, **facts)
    return Failure(raw.kind, words, source, raw.error)


def bad_answer(reply: Reply, wanted: str, source: SourceLine | None) -> Failure:
    shown = reply.shown or pair(reply.value)
    words = phrase("returned {shown}, {wanted}", shown=shown, wanted=wanted)
    return Failure("answered", words, source)
