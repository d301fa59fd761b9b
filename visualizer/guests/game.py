"""The user's game in a child process, which can be taken to the end of any route."""

import math
import os
from collections.abc import Iterator, Sequence
from typing import Any, Self

import msgspec

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.guests.game_failures import Failures
from visualizer.guests.game_protocol import (
    About,
    Back,
    GameReply,
    Live,
    Mark,
    Play,
    Start,
    TakeInventory,
    Watched,
)
from visualizer.guests.game_scratch import Scratch
from visualizer.guests.game_script import Game, is_its_own_fault, why_it_did_not_start
from visualizer.guests.inputs import IDLE, Route, holds_of
from visualizer.guests.languages import PYTHON_AGENT
from visualizer.guests.process import AgentProcess
from visualizer.guests.protocol import RawFailure, Request

_REPLIES = msgspec.json.Decoder(GameReply)
_MOST_MARKS = 8
# The agent tells a hang by the game's own time. We wait long enough for a very busy machine.
_PATIENCE_FACTOR = 10
NO_FORK = "COLLISION_VISUALIZER_NO_FORK"
"""Set this in the environment to play as on Windows and macOS, which have no checkpoints."""


class GameProcess:
    """It keeps checkpoints where the system can fork, and otherwise starts the game again."""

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
        self.has_scrolled = False
        self._process: AgentProcess | None = None
        self._scratch: Scratch | None = None
        self._failed_start: RawFailure | None = None
        self._is_closed = False
        self._at: Route | None = None
        self._marks: list[Route] = []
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

    def play(self, route: Route, since: int, mark: bool = False, **asked: Any) -> GameReply:
        """Play to the route's end, and report its frames from that index on.

        `mark` keeps a checkpoint at `since`, for other routes that begin the same.
        """
        if (early := self._go_to(route[:since], mark)) is not None:
            return msgspec.structs.replace(early, played=early.played - since, frames=[])
        reply = self._play(route, since, sampled=len(route) - since, **asked)
        # Frames that were lost with its process may show other faults.
        is_lost = reply.failure and reply.played > 1 and not (reply.frames or asked.get("followed"))
        if is_lost and self._go_to(route[:since], mark) is None:
            before = reply.played - 1
            again = self._play(route[: since + before], since, sampled=before, **asked)
            reply = msgspec.structs.replace(reply, frames=again.frames, sorts=again.sorts)
        # Following leaves marks on the game's numbers, so it cannot go on from there.
        self._at = None if reply.has_ended or reply.failure or asked.get("followed") else route
        return reply

    def inventory(self, checks: Sequence[str] = ()) -> GameReply:
        """Of where the last route ended."""
        reply = self._ask(TakeInventory(list(checks), seconds=limits.LOAD_SECONDS))
        self._about = reply.about or self._about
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
        if process:
            process.end()

    def _start(self) -> About:
        self.close()
        if self._is_closed:
            raise InputError("the game was stopped")
        game, seconds = self.game, limits.LOAD_SECONDS
        try:
            # The order of a set of strings must be the same in each run.
            self._process = AgentProcess(
                [game.python, *PYTHON_AGENT, "game"], {"PYTHONHASHSEED": "0"}
            )
        except OSError as error:
            raise InputError(f"--python: {game.python} cannot be run ({error.strerror})") from None
        scratch = self._scratch = self._scratch or Scratch(game)
        where = game.script, game.folder, scratch.path, scratch.count_file, scratch.stack_file
        script, folder, copy, count, stack = map(str, where)
        reply = self._ask(
            Start(script, folder, copy, count, stack, game.seed, *self._ways, seconds=seconds)
        )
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
        kept = sum(route[: len(each)] == each for each in self._marks)
        if not self._failed_start and (self._at is None or route[: len(self._at)] != self._at):
            back = Back(len(self._marks) - kept, seconds=limits.LOAD_SECONDS)
            if kept and not self._ask(back).failure:
                self._marks, self._at = self._marks[:kept], self._marks[kept - 1]
            else:
                self._start()
        if self._failed_start:
            return GameReply(self._failed_start, played=1)
        assert self._at is not None
        if not self._marks:
            self._mark(self._at)
        is_by_home = (
            len(self._at) < len(self.home) < len(route) and route[: len(self.home)] == self.home
        )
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

    def _mark(self, route: Route) -> None:
        if self.can_fork and self._ask(Mark(seconds=limits.LOAD_SECONDS)).is_marked:
            self._marks.append(route)

    def _play(self, route: Route, since: int, **asked: Any) -> GameReply:
        seconds, hangs = limits.frame_seconds(), tuple(self.failures.known_hangs)
        holds = holds_of(route[since:])
        request = Play(holds, self.watched, **asked, known_hangs=hangs, seconds=seconds)
        reply = self._ask(request, seconds + (len(route) - since) / 10)
        self.frames += reply.played
        self.has_scrolled |= any(reply.scroll)
        if reply.failure:
            self.failures.add(route[: since + reply.played] or (IDLE,), reply.failure)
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
            raw_failure = self._scratch.explained(self._process.raw_failure)
            reply = GameReply(raw_failure, played=self._scratch.played)
        if reply.failure and reply.failure.kind == "ours":
            self.close()
            raise InputError(
                f"we could not read the game's state: {reply.failure.error}: "
                f"{reply.failure.message}"
            )
        if reply.failure and reply.failure.kind in ("hung", "died"):
            self.close()
        return reply
