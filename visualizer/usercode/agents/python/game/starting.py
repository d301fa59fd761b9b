"""Getting ready for a game, before pygame is imported."""

import faulthandler
import importlib.util
import json
import os
import random
import secrets
import signal
import sys
import uuid
from pathlib import Path
from typing import Any

from ..pipe import Pipe, end_everything, hush
from ..project import Project
from ..values import BRIEF
from .hangs import OwnTime, stuck_loop
from .mirror import Mirror


def seed_chance(seed: int) -> None:
    """A game that asks for a fresh seed gets the next of ours. Call it before numpy is imported."""
    seeds, reseed = random.Random(seed), random.Random.seed
    # This is where each of numpy's generators gets its seed.
    vars(secrets)["randbits"] = random.Random(seed).getrandbits
    ids = random.Random(seed)
    vars(uuid)["uuid4"] = lambda: uuid.UUID(int=ids.getrandbits(128), version=4)

    def seeded(chance: random.Random, a: Any = None, version: int = 2) -> None:
        reseed(chance, seeds.getrandbits(64) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign,assignment]
    vars(random)["seed"] = vars(random)["_inst"].seed
    random.seed(seed)


def serve() -> None:
    pipe = Pipe(lambda frame: stuck_loop(project, frame), OwnTime())
    (request,) = json.loads(pipe.receive())
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    if not request["is_live"]:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        hush()
    if importlib.util.find_spec("pygame") is None:
        pipe.send({"failure": {"kind": "missing", "names": ["pygame"]}})
        end_everything()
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
    # Only now, as it needs pygame.
    from .driver import Driver

    Driver(pipe, project, mirror, request).run()
