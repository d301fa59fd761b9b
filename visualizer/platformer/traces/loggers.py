"""The loggers: files that a game copies, to write a trace."""

from pathlib import Path
from typing import NamedTuple

from visualizer.core.samples import samples_folder
from visualizer.core.saving import save_document


class Logger(NamedTuple):
    title: str
    file_name: str

    def save(self, path: Path) -> Path | None:
        """Returns the copy of a file that had to be kept."""
        return save_document(path, (samples_folder() / "traces" / self.file_name).read_bytes())


LOGGERS = {
    "python": Logger("Python", "trace_logger.py"),
    "lua": Logger("Lua", "trace_logger.lua"),
    "javascript": Logger("JavaScript", "trace_logger.js"),
    "gdscript": Logger("GDScript", "trace_logger.gd"),
    "csharp": Logger("C#", "TraceLogger.cs"),
}
