"""Runs the game's script, and takes our requests each time that it ends a frame."""

import ast
import contextlib
import json
import math
import mmap
import os
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NoReturn

import pygame

from ..following import FOLLOWER
from ..pipe import Pipe
from ..project import Project
from ..values import BRIEF, Message
from .about import about
from .boxes import plain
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
from .tracking import Tracker
from .watching import Watcher

# A loop that shows nothing, as when it waits for a key, ends a frame after so many of either.
_MOST_PAUSES, _MOST_LOOKS = 3, 200
_MOST_FLIPS, _MOST_FLIPS_ELSEWHERE = 50, 600
_Lines = Counter[tuple[str, int]]
_SEEN_EVERY = 32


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
        self._names, self._spy, self._drawing = (
            Names(project),
            Spy(project.owns),
            DrawSkipper(self._is_live),
        )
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
        devices = self._time, self._events, self._keyboard, self._mouse, self._display
        for part in (*devices, self._drawing, self._endings, self._confinement):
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
        self._is_ours, self._frame = True, sys._getframe()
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

    def _watch(self, watched: Message | None, is_exact: bool, reach: float) -> set[str]:
        """Returns the holders of its solids."""
        if watched is None:
            return set()
        self._sampler.begin(watched, is_exact, reach)
        self._after_frame(watched, is_sampled=False)
        return {source["holder"] for source in watched["solids"]}

    def _after_frame(self, watched: Message | None, is_sampled: bool) -> None:
        if watched and (is_sampled or watched["anchor"]):
            self._names.look_from(self._frame)
            self._sampler.scroll.follow()
            if is_sampled:
                self._reply["frames"].append(self._sampler.sample())

    def _play(self, request: Message) -> Iterator[None]:
        watched, total = request["watched"], sum(hold[0] for hold in request["holds"])
        self._reply, left, lines = {"frames": [], "bodies": [], "readings": []}, total, _Lines()
        self._played[0], self._pipe.known_hangs = 0, request["known_hangs"]
        holders = self._watch(watched, request["is_exact"], request["reach"])
        tracker = Tracker(self._names, self._sampler, request["bodies"], request["is_exact"])
        watcher = Watcher(self._project, self._names, self._sampler, self._spy, request)
        for frames, keys, mouse, ms in request["holds"]:
            for _ in range(frames):
                if edits := request["edits"].get(str(total - left)):
                    self._edit(edits, request["taken"])
                left -= 1
                is_sampled, is_followed = left < request["sampled"], left < request["followed"]
                is_spied, is_filmed = left < request["spied"], left < request["filmed"]
                is_due = request["is_exact"] or (request["sampled"] - left) % _SEEN_EVERY == 1
                self._spy.begin_frame(
                    (is_spied and not request["covered"]) or (is_sampled and TESTED in holders),
                    is_filmed
                    or (is_spied and not left)
                    or (is_sampled and is_due and DRAWN in holders),
                )
                chasing = tracker.keys_for(request["chase"]) if request["chase"] else []
                self._begin_frame(keys + chasing, mouse, ms, is_filmed or is_followed)
                self._pipe.allow_again(request["seconds"])
                self._reply["played"] = self._played[0]
                if is_followed:
                    self._names.look_from(self._frame)
                    watcher.follow(left == request["followed"] - 1, not left)
                elif left < request["covered"]:
                    self._cover(lines)
                yield
                self._after_frame(watched, is_sampled)
                if is_sampled and request["bodies"]:
                    self._reply["bodies"].append(tracker.sample())
                if is_sampled and request["read"]:
                    self._names.look_from(self._frame)
                    values = map(self._names.value_or_none, request["read"])
                    self._reply["readings"].append([*map(plain, values)])
                if is_filmed:
                    self._reply.setdefault("pictures", []).append(watcher.picture())
                if is_spied:
                    self._report_the_spy(is_last=not left)
        self._reply["scroll"] = self._sampler.scroll.x, self._sampler.scroll.y
        self._reply["covered"] = {f"{file}:{line}": times for (file, line), times in lines.items()}
        if request["followed"]:
            self._names.look_from(self._frame)
            self._reply |= watcher.report(tracker)

    def _edit(self, edits: list[Message], accessors: list[str]) -> None:
        for edit in edits:
            self._names.look_from(self._frame)
            with contextlib.suppress(Exception):  # The experiment then shows no difference.
                self._editor.apply(edit)
        self._reply.setdefault("taken", self._editor.cells_of_last(accessors))

    def _report_the_spy(self, is_last: bool) -> None:
        """The tests that missed are many, so only the last frame's are sent."""
        spy = self._spy
        tests = (
            (*test[:4], test.written_at)
            for test in dict.fromkeys(spy.tests)
            if test.is_hit or is_last
        )
        self._reply.setdefault("tests", []).extend(tests)
        self._reply["drawn"] = [(tuple(each.box), each.is_round) for each in spy.drawn]
        self._reply["pointed_at"] = spy.pointed_at

    def _live(self, request: Message) -> Iterator[None]:
        """A person plays, and each frame is sent as it ends."""
        watched, person = request["watched"], Person(self._events)
        holders = self._watch(watched, False, request["reach"])
        self._pipe.allow(math.inf)
        while True:
            (keys, mouse), ms = person.read(), self._time.measured()
            self._reply = {"frames": [], "held": (1, keys, mouse, ms)}
            self._spy.begin_frame(TESTED in holders, DRAWN in holders)
            self._begin_frame(keys, mouse, ms, True)
            yield
            self._after_frame(watched, True)
            self._send()

    def _cover(self, lines: _Lines) -> None:
        def on_line(frame: FrameType, _event: str, _: object) -> Any:
            lines[frame.f_code.co_filename, frame.f_lineno] += 1
            return on_line

        def on_call(frame: FrameType, event: str, _: object) -> Any:
            is_theirs = self._project.owns(frame.f_code.co_filename) or frame.f_globals is groups
            return on_line(frame, event, _) if is_theirs else None

        groups = vars(pygame.sprite)
        for frame in self._project.frames(self._frame):
            frame.f_trace = on_line
        sys.settrace(on_call)

    def _scan(self, request: Message) -> None:
        self._names.modules = self._project.modules()
        self._names.look_from(self._frame)
        scanner = Scanner(self._project, self._names, request["most_members"])
        self._reply = self._about() | {"state": scanner.state(request["first"]), "complaints": []}
        for expression in request["first"]:
            try:
                said = f"it is {BRIEF.repr(self._names.value_of(expression))}, which has no box"
            except Exception as error:
                said = f"{type(error).__name__}: {error}"
            self._reply["complaints"].append(said)

    def _mark(self, is_rough: bool) -> None:
        if is_rough:
            ours = (
                self._time,
                self._events,
                self._keyboard,
                self._mouse,
                self._sampler.scroll,
                MIXER,
            )
            frames = self._project.frames(self._frame)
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
        is_back = can_go_on and kept[-1].restore(self._project.frames(self._frame))
        self._reply, self._spy.is_gone = {"is_marked": is_back}, None
        self._sampler.forget()


def _can_fork() -> bool:
    """A child would lack the game's threads."""
    return sys.platform == "linux" and threading.active_count() <= OUR_THREADS
