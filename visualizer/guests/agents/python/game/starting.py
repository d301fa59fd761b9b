"""Getting ready for a game, before pygame is imported."""

import faulthandler
import importlib.util
import json
import os
import signal
import sys
from pathlib import Path

from ..hush import hush
from ..pipe import Pipe, end_everything
from ..project import Project
from ..values import BRIEF
from .chance import seed_chance
from .hangs import OwnTime, stuck_loop


def start() -> None:
    pipe = Pipe(lambda frame: stuck_loop(project, frame), OwnTime())
    (request,) = json.loads(pipe.receive())
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    if not request["is_live"]:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        hush()
    if sys.version_info < (3, 10) or importlib.util.find_spec("pygame") is None:
        pipe.send({"failure": {"kind": "missing", "names": ["pygame"]}})
        end_everything()
    from .mirror import Mirror

    project = Project(Path(request["script"]), folder := Path(request["folder"]))
    mirror = Mirror(request["scratch"], [project.root, folder])
    try:
        mirror.begin()
    except OSError as error:
        message = f"its private copy could not be made ({error})"
        pipe.send({"failure": {"kind": "unsupported", "message": message}})
        end_everything()
    project.original = BRIEF.original = mirror.original
    os.chdir(mirror.copy_of(folder))
    # A process that dies cannot reply, but it can leave its stack here.
    stack = os.open(request["stack_file"], os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    faulthandler.enable(stack, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGPROF, stack, all_threads=False, chain=True)
    seed_chance(request["seed"])
    from .driver import Driver

    Driver(pipe, project, mirror, request).run()
