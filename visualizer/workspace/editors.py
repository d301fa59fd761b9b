"""Opening a line of the user's code in their own editor."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from visualizer.core.errors import InputError

_JOINED, _PLUS, _FLAG = "{file}:{line}", "+{line} {file}", "--line {line} {file}"
_EDITORS = {
    **dict.fromkeys(("code", "codium", "cursor"), f"--goto {_JOINED}"),
    **dict.fromkeys(("subl", "zed"), _JOINED),
    **dict.fromkeys(("pycharm", "kate"), _FLAG),
    **dict.fromkeys(("gedit", "geany", "gvim", "emacs"), _PLUS),
    "notepad++": "-n{line} {file}",
}
"""Those that have a window of their own, and how each is told of a line."""
# Whatever the system does with a script by default may be to run it.
_PLAIN = {"win32": ("notepad", "{file}"), "darwin": ("open", "-t {file}")}


def open_in_editor(file: Path, line: int) -> None:
    named = [each for name in ("VISUAL", "EDITOR") for each in os.environ.get(name, "").split()[:1]]
    known = [(name, _EDITORS.get(Path(name).stem, "")) for name in (*named, *_EDITORS)]
    for name, words in (*known, _PLAIN.get(sys.platform, ("xdg-open", "{file}"))):
        if words and (program := shutil.which(name)):
            command = [program, *(each.format(file=file, line=line) for each in words.split())]
            subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
            return
    raise InputError(f"No editor was found. It is line {line} of {file}.")
