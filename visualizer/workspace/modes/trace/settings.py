"""The settings of trace mode."""

from dataclasses import dataclass

from visualizer.formats.settings import a_text, setting


@dataclass(frozen=True)
class TraceSettings:
    body: str | None = setting(None, a_text)
    """The box that is followed."""
