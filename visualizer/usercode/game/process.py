"""The user's game in a child process, which can be taken to the end of any route."""

import math
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import msgspec

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.usercode.agents.python.game.mirror import SCRATCH_PREFIX
from visualizer.usercode.game.protocol import (
    IDLE,
    About,
    Back,
    BodySource,
    Chase,
    GameReply,
    KeepCheckpoint,
    Live,
    Play,
    Route,
    Scan,
    Start,
    Watched,
    edits_in,
    has_edits,
    holding,
    holds_of,
    is_unsettled,
)
from visualizer.usercode.game.script import Game, is_its_own_fault, why_it_did_not_start
from visualizer.usercode.languages import PYTHON_AGENT
from visualizer.usercode.process import AgentProcess
from visualizer.usercode.protocol import RawFailure, ReachedLine, Request

# Waiting for a hang takes many seconds, and for one that is known a small part of that.
_MOST_NEW_HANGS, _MOST_HANGS = 3, 40
_GIST_LETTERS = 80
_COUNT_BYTES = 8
_STACK_LINE = re.compile(r'File "(.+)", line (\d+) in (.+)')
_REPLIES = msgspec.json.Decoder(GameReply)
_MOST_MARKS = 8
# The agent tells a hang by the game's own time. We wait long enough for a very busy machine.
_PATIENCE_FACTOR = 10
_EXPERIMENT_SHARE = 0.1
"""Of a frame's time. A game that we have changed may hang through no fault of its own."""
NO_FORK = "COLLISION_VISUALIZER_NO_FORK"
"""Set this in the environment to play as on Windows and macOS, which have no checkpoints."""


def gist_of(raw: RawFailure) -> str:
    """What tells two errors at one line apart. Numbers differ each time that one bug shows."""
    words = re.sub(r"-?\d[\w.]*", "N", raw.message)[:_GIST_LETTERS]
    return ": ".join(filter(None, (raw.error or raw.kind, words)))


def identity_of(raw: RawFailure) -> tuple[object, ...]:
    return raw.at and (raw.at.file, raw.at.number), gist_of(raw)


class Failures:
    def __init__(self) -> None:
        self.faults: dict[tuple[object, ...], tuple[Route, RawFailure]] = {}
        """The game's own, each with the shortest route that ends in it."""
        self.unsupported: RawFailure | None = None
        """The first that came of what we cannot give it."""
        self._hangs = self._new_hangs = 0

    def add(self, route: Route, raw: RawFailure) -> None:
        if raw.kind == "unsupported":
            self.unsupported = self.unsupported or raw
            return
        known = self.faults.get(identity := identity_of(raw))
        if known is None or (has_edits(route), len(route)) < (has_edits(known[0]), len(known[0])):
            self.faults[identity] = route, raw
        if raw.kind == "hung":
            self._hangs += 1
            self._new_hangs += not (known and raw.at)

    @property
    def known_hangs(self) -> list[tuple[str, int]]:
        raws = (raw for _, raw in list(self.faults.values()))
        return [(each.at.file, each.at.number) for each in raws if each.kind == "hung" and each.at]

    @property
    def hangs_too_often(self) -> bool:
        return self._new_hangs >= _MOST_NEW_HANGS or self._hangs >= _MOST_HANGS


class Scratch:
    """The folder that holds a game's private copy, and what a process that died has left there."""

    def __init__(self, game: Game) -> None:
        made = tempfile.mkdtemp(prefix=SCRATCH_PREFIX, dir=_temporary_folder_near(game.script))
        self._game, self.path = game, Path(os.path.realpath(made))
        self.remove = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        self.count_file, self.stack_file = self.path / "count", self.path / "stack"
        self.count_file.write_bytes(bytes(_COUNT_BYTES))
        self.stack_file.touch()

    @property
    def played(self) -> int:
        """How many frames of the last request were begun."""
        return int.from_bytes(self.count_file.read_bytes(), sys.byteorder)

    def explained(self, raw: RawFailure) -> RawFailure:
        """By what Python's fault handler wrote. A stack with no fatal error is from our alarm."""
        stack = self.stack_file.read_text("latin-1")
        folders = self._game.script.parent, self._game.folder
        own = (
            ReachedLine(file, int(line), function)
            for file, line, function in _STACK_LINE.findall(stack)
            if any(map(Path(file).is_relative_to, folders)) and "site-packages" not in file
        )
        is_late = stack and "Fatal Python error" not in stack
        return RawFailure("hung" if is_late else raw.kind, at=next(own, None))


def _temporary_folder_near(file: Path) -> str | None:
    """On one file system, a folder's copy lists its files in the same order, as games expect."""
    for folder in (tempfile.gettempdir(), "/var/tmp"):
        with suppress(OSError):
            if Path(folder).stat().st_dev == file.stat().st_dev and os.access(folder, os.W_OK):
                return folder
    return None


class GameProcess:
    """It keeps checkpoints where the system can fork, and otherwise starts the game again.

    Experiments are too many for that, and so make do with rough checkpoints.
    """

    def __init__(
        self,
        game: Game,
        failures: Failures | None = None,
        is_followable: bool = False,
        is_live: bool = False,
    ) -> None:
        self.game, self._ways = game, (is_followable, is_live)
        self.failures = failures or Failures()
        self.watched: Watched | None = None
        self.home: Route = ()
        """How most routes begin, which is worth a checkpoint."""
        self.frames = 0
        """How many it has played in all."""
        self._process: AgentProcess | None = None
        self._scratch: Scratch | None = None
        self._failed_start: RawFailure | None = None
        self._is_closed = False
        self._at: Route | None = None
        self._marks: list[Route] = []
        self._is_rough = self._has_been_rough = False
        self._about: About | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        if scratch := self._scratch:
            self._scratch = None
            scratch.remove()

    @property
    def about(self) -> About:
        return self._about or self._start()

    @property
    def can_fork(self) -> bool:
        return self.about.can_fork and not os.environ.get(NO_FORK)

    def play(
        self, route: Route, since: int, mark: bool = False, is_rough: bool = False, **asked: Any
    ) -> GameReply:
        """Play to the route's end, and report its frames from that index on.

        `mark` keeps a checkpoint at `since`, for other routes that begin the same.
        """
        self._is_rough = is_rough
        if self._has_been_rough and not is_rough:
            self.close()
        if (early := self._go_to(route[:since], mark)) is not None:
            return msgspec.structs.replace(early, played=early.played - since, frames=[])
        reply = self._play(route, since, sampled=len(route) - since, **asked)
        # Frames that were lost with its process may show other faults.
        is_lost = reply.failure and reply.played > 1 and not (reply.frames or asked.get("followed"))
        if is_lost and not is_rough and self._go_to(route[:since], mark) is None:
            before = reply.played - 1
            again = self._play(route[: since + before], since, sampled=before, **asked)
            reply = msgspec.structs.replace(again, failure=reply.failure, played=reply.played)
        # Following leaves marks on the game's numbers, so it cannot go on from there.
        self._at = None if reply.has_ended or reply.failure or asked.get("followed") else route
        return reply

    def chased(
        self, start: Route, then: Route, chase: Chase, bodies: tuple[BodySource, ...]
    ) -> Route:
        """Those frames with the keys of the chase added, for as long as anything moves."""
        reply = self.play(start + then, len(start), True, chase=chase, bodies=bodies)
        pairs, self._at = zip(then, reply.bodies, strict=False), None
        last = max((at for at, each in enumerate(reply.bodies) if each.changed), default=0)
        route = tuple(held._replace(keys=holding(*held.keys, e.key).keys) for held, e in pairs)
        return (*route[: last + 1], *route[-1:], IDLE)

    def scan(self, first: Sequence[str] = (), most_members: int = 8) -> GameReply:
        """Of where the last route ended. It runs the game's properties, so that route is over."""
        if self._at is None:
            return GameReply()
        reply = self._ask(Scan(list(first), most_members, seconds=limits.LOAD_SECONDS))
        self._about, self._at = reply.about or self._about, None
        return reply

    def live(self, reach: float) -> Iterator[GameReply]:
        self._start()
        if self._failed_start:
            raise InputError(why_it_did_not_start(self.game, self._failed_start))
        assert self._process is not None and self.watched is not None
        self._process.send([Live(self.watched, reach, seconds=limits.LOAD_SECONDS)])
        while not (reply := self._receive(math.inf)).has_ended and not reply.failure:
            yield reply
        yield reply

    def restart(self) -> None:
        """Give up every checkpoint but the first."""
        self._go_to((), mark=False)

    def interrupt(self) -> None:
        """From another thread. Whatever it is doing ends at once, and it does no more."""
        self._is_closed = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        process, self._process, self._at, self._marks = self._process, None, None, []
        self._has_been_rough = False
        if process:
            process.end()

    def _start(self) -> About:
        self.close()
        if self._is_closed:
            raise InputError("the game was stopped")
        game, seconds = self.game, limits.LOAD_SECONDS
        try:
            self._process = AgentProcess([game.python, *PYTHON_AGENT, "game.starting"])
        except OSError as error:
            raise InputError(f"--python: {game.python} cannot be run ({error.strerror})") from None
        scratch = self._scratch = self._scratch or Scratch(game)
        where = game.script, game.folder, scratch.path, scratch.count_file, scratch.stack_file
        script, folder, copy, count, stack = map(str, where)
        start = Start(script, folder, copy, count, stack, game.seed, *self._ways, seconds=seconds)
        reply = self._ask(start)
        self._about, self._at, self._failed_start = reply.about or About(), (), reply.failure
        if reply.about is None:
            self.close()
            if not (reply.failure and is_its_own_fault(reply.failure, reply.has_opened)):
                self._about = self._failed_start = None
                raise InputError(why_it_did_not_start(game, reply.failure))
            self.failures.add((IDLE,), reply.failure)
        return self._about

    def _go_to(self, route: Route, mark: bool) -> GameReply | None:
        """Returns a reply only if the game ended on the way, with how far it got."""
        if not self._failed_start and (self._at is None or route[: len(self._at)] != self._at):
            self._rewind_for(route)
        if self._failed_start:
            return GameReply(self._failed_start, played=1)
        assert self._at is not None
        if not self._marks:
            self._mark(self._at)
        home = len(self.home)
        is_by_home = len(self._at) < home < len(route) and route[:home] == self.home
        if is_by_home and (early := self._go_to(self.home, mark=True)) is not None:
            return early
        done = len(self._at or ())
        if done < len(route):
            reply = self._play(route, done)
            self._at = None if reply.has_ended or reply.failure else route
            if self._at is None:
                return msgspec.structs.replace(reply, played=done + reply.played)
        if mark and route not in self._marks[-1:] and len(self._marks) < _MOST_MARKS:
            self._mark(route)
        return None

    def _rewind_for(self, route: Route) -> None:
        """To the last checkpoint on its way, or else to a new start."""
        kept = sum(route[: len(each)] == each for each in self._marks)
        back = Back(len(self._marks) - kept, seconds=limits.LOAD_SECONDS)
        if kept and self._ask(back).is_marked:
            self._marks, self._at = self._marks[:kept], self._marks[kept - 1]
        else:
            self._start()

    def _mark(self, route: Route) -> None:
        is_rough = self._is_rough and bool(route) and (self._has_been_rough or not self.can_fork)
        request = KeepCheckpoint(is_rough, seconds=limits.LOAD_SECONDS)
        if (is_rough or self.can_fork) and self._ask(request).is_marked:
            self._marks.append(route)
            self._has_been_rough = is_rough

    def _play(self, route: Route, since: int, **asked: Any) -> GameReply:
        seconds, hangs = limits.frame_seconds(), tuple(self.failures.known_hangs)
        holds, edits = holds_of(route[since:]), edits_in(route[since:])
        seconds *= _EXPERIMENT_SHARE if self._is_rough and edits else 1
        request = Play(holds, edits, self.watched, **asked, known_hangs=hangs, seconds=seconds)
        reply = self._ask(request, seconds + (len(route) - since) / 10)
        self.frames += reply.played
        played = route[: since + reply.played] if reply.failure else ()
        is_our_doing = is_unsettled(played) or (self._is_rough and has_edits(played))
        if reply.failure and not (is_our_doing or request.chase):
            self.failures.add(played or (IDLE,), reply.failure)
        return reply

    def _ask(self, request: Request, seconds: float = 0) -> GameReply:
        if self._process is None:
            return GameReply(RawFailure("died"))
        self._process.send([request])
        return self._receive(_PATIENCE_FACTOR * (seconds or request.seconds))

    def _receive(self, seconds: float) -> GameReply:
        assert self._process is not None and self._scratch is not None
        try:
            line = self._process.receive(seconds)
        except BaseException:
            self.close()
            raise
        if self._is_closed:
            self.close()
            raise InputError("the game was stopped")
        if line:
            reply = _REPLIES.decode(line)
        else:
            raw = self._scratch.explained(self._process.raw_failure)
            reply = GameReply(raw, played=self._scratch.played)
        if reply.failure and reply.failure.kind == "ours":
            self.close()
            cause = f"{reply.failure.error}: {reply.failure.message}"
            raise InputError(f"we could not read the game's state: {cause}")
        if reply.failure and reply.failure.kind in ("hung", "died"):
            self.close()
        return reply
