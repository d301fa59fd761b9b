"""Runs the game's script, and takes our requests each time that it ends a frame."""

import ast
import json
import math
import mmap
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from ..following import FOLLOWER
from ..pipe import Pipe
from ..project import Project
from ..values import Message
from .about import about
from .checkpoints import go_back, holds_a_nameless_file, keep_checkpoint
from .clock import OUR_THREADS, Time
from .confinement import Confinement, start_no_programs
from .devices import Keyboard, Mouse, Person
from .display import Display, screen
from .editing import Editor
from .endings import Endings, note_handlers
from .events import Events
from .mirror import Mirror
from .names import Names
from .rewinding import RoughCheckpoint
from .sampling import Sampler
from .scanning import Scanner, note_look_ups
from .skipping import DrawSkipper
from .sound import MIXER
from .spellings import DRAWN, TESTED
from .spy import Spy
from .watching import Watcher

# A loop that shows nothing, as when it waits for a key, ends a frame after so many of either.
_MOST_PAUSES, _MOST_LOOKS = 3, 200
_MOST_FLIPS, _MOST_FLIPS_ELSEWHERE = 50, 600


class Driver:
    def __init__(self, pipe: Pipe, project: Project, mirror: Mirror, request: Message) -> None:
        self._pipe, self._project, self._mirror, self._request = pipe, project, mirror, request
        self._is_live = request["is_live"]
        self._endings = Endings(project, self._finish)
        self._confinement = Confinement(mirror, self._endings.excuse)
        self._time = Time(self._is_live, self._on_pause, lambda: self._is_ours)
        self._events = Events(self._time, self._on_look, self._end_frame)
        self._keyboard, self._mouse = Keyboard(self._time, self._events), Mouse(self._events)
        self._display = Display(self._is_live, self._events, self._on_flip, self._endings.refuse)
        self._devices = self._time, self._events, self._keyboard, self._mouse
        self._names, self._spy = Names(project), Spy(project.owns)
        self._drawing = DrawSkipper(self._is_live)
        self._sampler = Sampler(self._names, self._spy)
        self._editor = Editor(self._names, self._sampler, self._spy)
        self._rough_checkpoints: list[RoughCheckpoint] = []
        self._pauses = self._looks = self._flips = 0
        self._is_ours = False
        self._reply: Message = {}
        with Path(request["count_file"]).open("r+b") as file:
            self._played = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
        pipe.progress = self._so_far
        self._work: Iterator[None] = self._serve()

    def run(self) -> NoReturn:
        project, script = self._project, self._mirror.copy_of(self._project.script)
        self._take_over()
        module = sys.modules["__main__"] = ModuleType("__main__")
        sys.argv[0] = module.__file__ = script
        module.__package__ = project.package
        self._pipe.allow(self._request["seconds"])
        try:
            exec(project.compile(Path(script).read_bytes(), script), vars(module))
        except BaseException as error:
            FOLLOWER.__exit__()
            if self._is_ours:
                self._finish(project.failure(error) | {"kind": "ours"})
            self._finish(self._endings.after_script(error))
        self._finish(self._endings.after_script(None))

    def _finish(self, failure: Message | None) -> NoReturn:
        FOLLOWER.__exit__()
        self._reply |= {"failure": failure, "has_opened": self._display.has_opened}
        while True:
            self._reply["has_ended"] = True
            self._send()
            if (request := json.loads(self._pipe.receive())[0])["do"] == "back":
                self._go_back(request["marks"], can_go_on=False)

    def _so_far(self) -> Message:
        """For the reply that says that it hung."""
        if self._is_ours:
            return {"failure": {"kind": "ours", "error": "TimeoutError", "message": "too slow"}}
        return self._whole(self._reply) | {"has_opened": self._display.has_opened}

    # Where the game hands over to us

    def _take_over(self) -> None:
        project, mirror = self._project, self._mirror
        if not self._is_live:
            start_no_programs(self._endings.on_program)
            MIXER.take_over(self._time, self._events, Path(mirror.scratch))
        for part in (
            *self._devices,
            self._display,
            self._drawing,
            self._endings,
            self._confinement,
        ):
            part.take_over()
        project.begin(self._request["is_followable"], self._rewritten)
        sys.path[:] = (
            mirror.copy_of(each) if Path(each).is_absolute() and project.owns(f"{each}/_") else each
            for each in sys.path
        )

    def _rewritten(self, module: ast.Module) -> ast.Module:
        self._drawing.look_through(module)
        self._confinement.redirect_paths(module)
        note_handlers(module)
        note_look_ups(module)
        return module

    def _on_flip(self) -> None:
        # A game may update several parts of its window in one frame.
        self._flips += 1
        if self._flips > _MOST_FLIPS_ELSEWHERE:
            self._endings.refuse("its loop runs in a thread, and not in the main program")
        if self._pauses or self._looks or self._flips >= _MOST_FLIPS:
            self._end_frame()

    def _on_pause(self) -> None:
        self._pauses += 1
        if self._pauses >= _MOST_PAUSES and screen():
            self._end_frame()

    def _on_look(self, may_change: bool = True) -> None:
        """A loop that waits on what cannot change is a hang."""
        self._looks += may_change or not self._looks
        if self._looks >= _MOST_LOOKS and screen():
            self._end_frame()

    def _end_frame(self) -> None:
        if self._is_ours or threading.current_thread() is not threading.main_thread():
            return
        if threading.active_count() > OUR_THREADS:
            self._time.give_threads_a_turn()
        self._endings.end_frame()
        self._is_ours, self._names.paused_at = True, sys._getframe()
        FOLLOWER.__exit__()
        next(self._work)
        self._is_ours = False
        self._pauses = self._looks = self._flips = 0

    # The requests. Each `yield` lets the game run for one frame.

    def _serve(self) -> Iterator[None]:
        # Pygame Zero writes its own names over the script's.
        sys.modules["__main__"].__file__ = self._mirror.copy_of(self._project.script)
        self._names.modules = self._project.modules()
        self._reply = self._about()
        while True:
            self._send()
            (request,) = json.loads(self._pipe.receive())
            self._pipe.allow(request["seconds"])
            if request["do"] == "play":
                yield from self._play(request)
            elif request["do"] == "live":
                yield from self._live(request)
            elif request["do"] == "scan":
                self._scan(request)
            elif request["do"] == "mark":
                self._mark(request["is_rough"])
            else:
                self._go_back(request["marks"], can_go_on=True)

    def _send(self) -> None:
        reply, self._reply = self._reply, {}
        self._pipe.send(self._whole(reply))

    def _whole(self, reply: Message) -> Message:
        if not reply.get("frames"):
            return reply
        return reply | {"kinds": list(self._sampler.kinds), "masks": list(self._sampler.masks)}

    def _about(self) -> Message:
        files = [names["__file__"] for names in self._names.modules]
        ours = {"can_fork": _can_fork(), "files": [*map(self._mirror.original, files)]}
        return {"about": about(files) | ours}

    def _begin_frame(self, keys: list[str], mouse: Any, ms: float, is_drawn: bool) -> None:
        self._endings.begin_frame()
        self._played[0] += 1
        self._time.begin_frame(ms)
        self._keyboard.begin_frame(keys)
        self._mouse.begin_frame(mouse, keys)
        self._events.fire_timers()
        MIXER.begin_frame()
        self._drawing.begin_frame(is_drawn)

    def _play(self, request: Message) -> Iterator[None]:
        self._reply = reply = Message(frames=[], bodies=[], readings=[])
        self._played[0], self._pipe.known_hangs = 0, request["known_hangs"]
        watcher = Watcher(self._project, self._names, self._sampler, self._spy, request, reply)
        left = total = sum(hold[0] for hold in request["holds"])
        for frames, keys, mouse, ms in request["holds"]:
            for _ in range(frames):
                if edits := request["edits"].get(str(total - left)):
                    self._editor.apply(edits)
                    reply.setdefault("taken", self._editor.cells_of_last(request["taken"]))
                left -= 1
                watcher.set_the_spy(left)
                chasing = watcher.tracker.keys_for(request["chase"]) if request["chase"] else []
                is_drawn = left < request["filmed"] or left < request["followed"]
                self._begin_frame(keys + chasing, mouse, ms, is_drawn)
                self._pipe.allow_again(request["seconds"])
                reply["played"] = self._played[0]
                watcher.before_frame(left)
                yield
                watcher.after_frame(left)
        watcher.finish()

    def _live(self, request: Message) -> Iterator[None]:
        """A person plays, and each frame is sent as it ends."""
        person, sampler = Person(self._events), self._sampler
        sampler.begin(request["watched"], False, request["reach"])
        self._pipe.allow(math.inf)
        while True:
            (keys, mouse), ms = person.read(), self._time.measured()
            self._reply = {"frames": [], "held": (1, keys, mouse, ms)}
            self._spy.begin_frame(TESTED in sampler.holders, DRAWN in sampler.holders)
            self._begin_frame(keys, mouse, ms, True)
            yield
            self._reply["frames"].append(sampler.sample())
            self._send()

    def _scan(self, request: Message) -> None:
        self._names.modules = self._project.modules()
        self._names.refresh()
        scanner = Scanner(self._project, self._names, request["most_members"])
        self._reply = self._about() | {"state": scanner.state(request["first"])}
        self._reply["complaints"] = list(map(scanner.complaint_of, request["first"]))

    def _mark(self, is_rough: bool) -> None:
        if is_rough:
            ours = *self._devices, self._sampler.scroll, MIXER
            frames = self._project.frames(self._names.paused_at)
            self._rough_checkpoints.append(RoughCheckpoint(self._project, frames, ours))
            self._reply = {"is_marked": True}
        elif _can_fork() and not holds_a_nameless_file():
            self._pipe.allow(math.inf)
            self._confinement.unwatched(keep_checkpoint, self._mirror)
            self._pipe.watch()
            self._endings.process, self._reply = os.getpid(), {"is_marked": True}

    def _go_back(self, marks: int, can_go_on: bool) -> None:
        """The rough checkpoints are the latest. The reply says if the game is at one again."""
        kept = self._rough_checkpoints
        if marks >= len(kept):
            go_back(marks - len(kept))
        del kept[len(kept) - marks :]
        is_back = can_go_on and kept[-1].restore(self._project.frames(self._names.paused_at))
        self._reply, self._spy.is_gone = {"is_marked": is_back}, None
        self._sampler.forget()


def _can_fork() -> bool:
    """A child would lack the game's threads."""
    return sys.platform == "linux" and threading.active_count() <= OUR_THREADS
