"""Working out a game from what it does: how to get in, who the player is, and what is solid."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.core.errors import InputError, suggest
from visualizer.core.geometry import Box
from visualizer.guests.game import Session
from visualizer.guests.game_protocol import Census, Watched
from visualizer.guests.inputs import Route, holding
from visualizer.hunts.game.candidates import candidates_at
from visualizer.hunts.game.choices import GameChoices, UndecidedError, no_player, no_solids
from visualizer.hunts.game.exploring import LEAD_IN, Explorer
from visualizer.hunts.game.opening import openings, without_detours
from visualizer.hunts.game.steering import controls_at, keys_to_try
from visualizer.runs.game.controls import Controls
from visualizer.runs.game.frames import Thing, frames_in
from visualizer.runs.game.recording import Cast
from visualizer.runs.game.roles import Roles

_FEWEST_FRAMES, _MOST_FRAMES = 700, 4000
_EXACT_FRAMES = 200
"""Long enough to see whether it collides by mask."""
_WALK_FRAMES, _GLANCE_FRAMES = 70, 4
_MOST_PLAYERS, _MOST_TRIES = 2, 3
# For a slow game. It is given longer while no solid has been found.
_LEARNING_SECONDS, _SEEKING_SECONDS, _MOST_SECONDS = 6, 20, 60
_WHOLE_LEVEL_PX = 50_000


class Casting(NamedTuple):
    opening: Route
    watched: Watched
    controls: Controls
    roles: Roles
    explorer: Explorer
    player: Box
    level: Sequence[Thing]
    """All the things that there are at the opening."""
    usual_tests: list[int]
    repeats: bool
    scrolls: bool = False
    census: Census = Census()
    files: Sequence[str] = ()
    """Of the game's own code."""
    doubt: str = ""
    """Why the game could not be worked out. Only its errors can then be found."""

    @staticmethod
    def undecided(error: InputError) -> "Casting":
        roles, census = Roles(controls := Controls({})), getattr(error, "census", Census())
        explorer, watched = Explorer((), controls, roles, 0), Watched("None")
        nothing = Casting((), watched, controls, roles, explorer, Box(0, 0, 0, 0), (), [], True)
        return nothing._replace(census=census, doubt=str(error))

    @property
    def cast(self) -> Cast:
        roles = list(self.roles.known.items())
        return Cast(self.watched, self.controls, roles, self.roles.inset, self.usual_tests)


def cast_game(session: Session, choices: GameChoices, seed: int) -> Casting:
    for key in choices.keys:
        if session.about.all_keys and key not in session.about.all_keys:
            raise InputError(
                f"--keys: pygame has no key '{key}'. {suggest(key, session.about.all_keys)}"
            )
    audition = _Audition(session, choices, seed)
    for opening in openings(session):
        if casting := audition.best_at(opening):
            return casting
        if audition.is_over or session.failures.unsupported:
            break
        session.watched = None
    raise audition.failure


class _Audition:
    """It tries the likeliest players on one screen after another."""

    def __init__(self, session: Session, choices: GameChoices, seed: int) -> None:
        self._session, self._choices, self._seed = session, choices, seed
        self._began, self._tries = _seconds(session, choices), 0
        self._complaint = self._steered = ""
        self._censuses: list[Census] = []
        self._undecided: UndecidedError | None = None

    @property
    def is_over(self) -> bool:
        is_late = _seconds(self._session, self._choices) > self._began + _MOST_SECONDS
        return self._tries >= _MOST_TRIES or is_late

    @property
    def failure(self) -> InputError:
        if lacking := self._session.failures.unsupported:
            return InputError(f"{self._session.game.told(lacking)}.")
        if self._complaint and not self._censuses:
            return InputError(self._complaint)
        fullest = max(self._censuses, key=lambda census: len(census.singles), default=Census())
        return self._undecided or no_player(fullest, self._steered, self._choices)

    def best_at(self, opening: Route) -> Casting | None:
        partly_seen = None
        for casting in self._castings_at(opening) if self._has_what_was_said(opening) else ():
            if not casting.roles.unseen_faces:
                return casting
            partly_seen = partly_seen or casting
        if partly_seen:  # It may still show faults, though it cannot pass.
            self._session.restart()
        return partly_seen

    def _has_what_was_said(self, opening: Route) -> bool:
        flags = {"--player": self._choices.player, "--solids": self._choices.solids}
        given = {flag: expression for flag, expression in flags.items() if expression}
        self._session.play(opening, len(opening))
        said = zip(given, self._session.census(list(given.values())).complaints, strict=False)
        self._complaint = next((f"{flag}: {words}" for flag, words in said if words), "")
        return not self._complaint

    def _castings_at(self, opening: Route) -> Iterator[Casting]:
        session, choices = self._session, self._choices
        keys = keys_to_try(session, choices.keys)
        found = candidates_at(session, opening, keys)
        self._censuses.append(census := found.census)
        self._steered = self._steered or found.steered
        for player in [choices.player] if choices.player else found.players[:_MOST_PLAYERS]:
            solids = (choices.solids,) if choices.solids else found.sources_for(player)
            watched = Watched(player, solids, found.anchor)
            if controls := controls_at(session, opening, watched, keys, bool(choices.keys)):
                shortest = without_detours(session, opening, watched, controls.movers[0])
                if casting := _with_solids(
                    session, shortest, watched, controls, choices, self._seed
                ):
                    yield casting._replace(census=census, files=session.about.files)
                self._undecided = self._undecided or no_solids(
                    census, player, choices, session.about.has_masks
                )
                self._tries += 1
                if self.is_over:
                    return


def _seconds(session: Session, choices: GameChoices) -> float:
    """Less the waits for hangs. A hunt of so many frames takes no notice of the clock."""
    return 0 if choices.frames else time.monotonic() - session.failures.seconds_waited


def _with_solids(
    session: Session,
    opening: Route,
    watched: Watched,
    controls: Controls,
    choices: GameChoices,
    seed: int,
) -> Casting | None:
    # Watching a game's tests is slow, and is needed only if some solid is in no list.
    tries, tested = [watched], replace(watched, uses_tests=True)
    if not choices.solids:
        is_needed = _tests_unlisted_boxes(session, opening, tested, controls)
        tries = [tested] if is_needed else [watched, tested]
    for serial, watched in enumerate(tries):
        session.restart()  # A scroll is measured from the game's start.
        session.watched, session.home, session.has_scrolled = watched, opening[:-LEAD_IN], False
        roles = Roles(controls, is_told=bool(choices.solids))
        explorer, played = Explorer(opening, controls, roles, seed), 0
        began = _seconds(session, choices)
        while not _has_learned(roles, played, _seconds(session, choices) - began):
            since, routes = explorer.next_visit(session.can_fork)
            for route in routes:
                frames = frames_in(
                    session.play(
                        route,
                        since,
                        True,
                        is_exact=session.about.has_masks and played < _EXACT_FRAMES,
                    ),
                    route[since:],
                )
                roles.learn(frames)
                explorer.note(route, since, frames)
                played += len(route) - since
        firm = (sort for sort, role in roles.known.items() if role != "prop")
        is_listed = all({*sort.sources} <= {*watched.solids} for sort in firm)
        tried, watched = watched, replace(watched, uses_tests=not is_listed)
        anchor = _anchor_among(roles, watched)
        if session.has_scrolled and anchor != watched.anchor and len(tries) < _MOST_TRIES:
            # What was taken to be the world moves against it, as clouds do.
            tries.insert(serial + 1, replace(tried, anchor=anchor))
        elif _has_solids(roles):
            session.restart()
            session.watched = replace(watched, anchor=anchor)
            return _surveyed(session, opening, session.watched, controls, roles, explorer)
    return None


def _tests_unlisted_boxes(
    session: Session, opening: Route, watched: Watched, controls: Controls
) -> bool:
    session.watched = watched
    for key in controls.movers:
        route = opening + (holding(key),) * _WALK_FRAMES
        reply = session.play(route, len(route) - _GLANCE_FRAMES)
        for frame in frames_in(reply, route[-_GLANCE_FRAMES:]):
            unlisted = (t.box for t in frame.near if t.sort.sources[0] not in watched.solids)
            if len({*unlisted}) > 1:
                return True
    return False


def _anchor_among(roles: Roles, watched: Watched) -> str:
    """The largest list that has only solids, or else the one that has the fewest other things."""
    firm = [sort for sort, role in roles.known.items() if role != "prop"]
    if watched.uses_tests or not firm:
        return "" if firm else watched.anchor
    names = {sort.class_name for sort in firm}
    strays = Counter(
        s for sort in roles.known if sort.class_name not in names for s in sort.sources
    )
    still = [sort for sort in firm if not roles.may_move(sort)]
    lists = [each for each in watched.solids if any(each in sort.sources for sort in still or firm)]
    best = min(lists, key=lambda each: (strays[each], each != watched.anchor))
    return best if watched.anchor else ""


def _has_learned(roles: Roles, frames: int, seconds: float) -> bool:
    if _has_solids(roles):
        return frames >= _FEWEST_FRAMES or seconds > _LEARNING_SECONDS
    return frames >= _MOST_FRAMES or seconds > _SEEKING_SECONDS


def _has_solids(roles: Roles) -> bool:
    return any(role != "prop" for role in roles.known.values())


def _surveyed(
    session: Session,
    opening: Route,
    watched: Watched,
    controls: Controls,
    roles: Roles,
    explorer: Explorer,
) -> Casting | None:
    whole = frames_in(
        session.play(opening, len(opening) - 1, is_exact=True, reach=_WHOLE_LEVEL_PX), opening[-1:]
    )
    if not whole or whole[0].player is None:
        return None
    keys = [*controls.directions.values(), *controls.actions[:1]]
    route = opening + tuple(holding(key) for key in keys for _ in range(10))
    frames = frames_in(session.play(route, len(opening), is_exact=True), route[len(opening) :])
    tested = [{line for line, _ in frame.tests} for frame in frames]
    session.close()
    again = session.play(route, len(opening)).frames
    repeats = [frame.player for frame in frames] == [frame.player for frame in again]
    usual = sorted(set.intersection(*tested)) if tested else []
    return Casting(
        opening, watched, controls, roles, explorer, whole[0].player, whole[0].near, usual, repeats
    )
