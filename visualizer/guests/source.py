"""Where the user's code has got to: a line, and the variables that it can see."""

from msgspec import Struct


class SourceLine(Struct, frozen=True):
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
