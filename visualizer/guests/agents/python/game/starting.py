"""Getting ready for a game, before pygame is imported."""

import importlib.util
import json
import os
import sys
from pathlib import Path

from ..pipe import Pipe, end_everything
from ..project import Project
from .hangs import stuck_loop


def start() -> None:
    pipe = Pipe(lambda frame: stuck_loop(project, frame))
    (request,) = json.loads(pipe.receive())
    project = Project(Path(request["script"]), Path(request["folder"]))
    os.chdir(request["folder"])
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    if not request["is_live"]:
        # No audio driver has this name, so pygame starts no thread that a fork would lose.
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="none")
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    if sys.version_info < (3, 10) or importlib.util.find_spec("pygame") is None:
        pipe.send({"failure": {"kind": "missing", "names": ["pygame"]}})
        end_everything()
    from .driver import Driver

    Driver(pipe, project, request).run()
