"""How a call of the user's function went wrong."""

from msgspec import Struct

from visualizer.core import limits
from visualizer.core.phrases import Phrase, phrase
from visualizer.core.text import pair
from visualizer.guests.protocol import RawFailure, Reply
from visualizer.guests.source import SourceLine


class Failure(Struct, frozen=True):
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
    raw_failure: RawFailure, source: SourceLine | None, own_file: str, seconds: float = 0
) -> Failure:
    at = f" at line {source.number}" if source else ""
    at += f" of {source.file}" if source and source.file != own_file else ""
    facts = {
        "error": raw_failure.error,
        "message": raw_failure.message.removesuffix("."),
        "seconds": seconds or limits.CALL_SECONDS,
    }
    facts["exit"] = "sys.exit" if raw_failure.error == "SystemExit" else raw_failure.error
    template = _TEMPLATES.get(raw_failure.kind, "could not be loaded again")
    words = phrase(template.removesuffix(": {message}" * (not raw_failure.message)), at=at, **facts)
    return Failure(raw_failure.kind, words, source, raw_failure.error)


def bad_answer(reply: Reply, wanted: str, source: SourceLine | None) -> Failure:
    shown = reply.shown or pair(reply.value)
    return Failure(
        "answered", phrase("returned {shown}, {wanted}", shown=shown, wanted=wanted), source
    )
