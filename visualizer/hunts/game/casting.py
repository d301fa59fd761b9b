"""Working out a game from what it does: how to get in, who the player is, and what is solid."""

import itertools
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.core.errors import InputError, suggest
from visualizer.core.geometry import Box
from visualizer.core.text import count, first_few, number, pair
from visualizer.guests.game import Session
from visualizer.guests.game_protocol import Census, Watched
from visualizer.guests.inputs import Route, holding, in_words
from visualizer.hunts.game.exploring import LEAD_IN, Explorer
from visualizer.hunts.game.opening import openings
from visualizer.hunts.game.steering import candidates_at, controls_at, keys_to_try
from visualizer.runs.game.controls import Controls
from visualizer.runs.game.frames import Thing, frames_in
from visualizer.runs.game.recording import Cast
from visualizer.runs.game.roles import Roles

_MOST_GROUPS, _MOST_SINGLES = 24, 24
_FEWEST_FRAMES, _MOST_FRAMES = 700, 4000
_EXACT_FRAMES = 200
"""Long enough to see whether it collides by mask."""
_WALK_FRAMES, _GLANCE_FRAMES = 70, 4
_MOST_PLAYERS, _MOST_TRIES = 2, 3
# For a slow game. It is given longer while no solid has been found.
_LEARNING_SECONDS, _SEEKING_SECONDS, _MOST_SECONDS = 6, 20, 60
_WHOLE_LEVEL_PX = 50_000


@dataclass(frozen=True)
class GameChoices:
    """What the user has said, in place of what we would work out."""

    player: str = ""
    solids: str = ""
    keys: tuple[str, ...] = ()
    frames: int = 0


class UndecidedError(InputError):
    """The player or the solids could not be told, and the user must say."""

    def __init__(self, message: str, census: Census, player: str) -> None:
        super().__init__(message)
        self.census, self.player = census, player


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

    @property
    def cast(self) -> Cast:
        roles = list(self.roles.known.items())
        return Cast(self.watched, self.controls, roles, self.roles.inset, self.usual_tests)

    def conclusions(self) -> list[str]:
        roles, controls = self.roles, self.controls
        amounts, kinds = Counter(thing.sort for thing in self.level), dict[str, Counter[str]]()
        for sort, role in roles.known.items():
            place = min(
                sort.sources,
                key=lambda source: sum(source in s.sources for s in amounts.elements()),
            )
            name = " in ".join(filter(None, (sort.class_name, place)))
            title: str = "moving" if role == "solid" and roles.is_moving(sort) else role
            title = "ragged" if role != "prop" and sort.is_ragged else title
            # Boxes that are made afresh for each test cannot be counted.
            is_listed = place in self.watched.solids
            if is_listed or role != "prop":
                kinds.setdefault(title, Counter())[name] += amounts[sort] * is_listed
        is_masked = any(
            sort.sources in roles.masked and role != "prop" for sort, role in roles.known.items()
        )
        size = f"{number(self.player.width)}x{number(self.player.height)}"
        steer = ", ".join(controls.directions.values())
        said = [
            f"The player is {self.watched.player}, {size}{', by its mask' * is_masked}.",
            f"It is steered with {steer}"
            + (
                f", and also moved with {', '.join(controls.actions)}." if controls.actions else "."
            ),
        ]
        if any(held.keys or held.mouse for held in self.opening):
            said.append(f"To get into the game: {', '.join(in_words(self.opening))}.")
        for title, words in _TITLES.items():
            named = [
                f"{name} ({n:,})" if n > 1 else name
                for name, n in kinds.get(title, Counter()).most_common()
            ]
            said += [f"{words}: {first_few(named, 6)}."] if named else []
        if self.scrolls:
            said.append(
                f"It scrolls by moving {self.watched.anchor}, so places are measured from those."
            )
        if any(inset := roles.inset):
            said.append(
                f"It always rests {pair(inset)} px inside solids, which is taken to be meant."
            )
        return said


_TITLES = {
    "solid": "Solid",
    "moving": "Solid and moving",
    "one-way": "Seen to stop it only from above",
    "ragged": "Solid by a ragged mask, so that only throws are judged",
    "prop": "Not seen to stop it",
}


def cast_game(session: Session, choices: GameChoices, seed: int) -> Casting:
    for key in choices.keys:
        if key not in session.about.all_keys:
            raise InputError(
                f"--keys: pygame has no key '{key}'. {suggest(key, session.about.all_keys)}"
            )
    undecided: UndecidedError | None = None
    first: Census | None = None
    complaint, tries, deadline = "", itertools.count(1), time.monotonic() + _MOST_SECONDS
    is_over = False
    for opening in openings(session):
        if time.monotonic() > deadline:
            break
        session.play(opening, len(opening))
        said = session.census([each for each in (choices.player, choices.solids) if each])
        if any(said.complaints):
            flags = [
                flag
                for flag, given in (("--player", choices.player), ("--solids", choices.solids))
                if given
            ]
            complaint = next(
                f"{flag}: {words}"
                for flag, words in zip(flags, said.complaints, strict=True)
                if words
            )
            continue
        complaint, keys = "", keys_to_try(session, choices.keys)
        found = candidates_at(session, opening, keys)
        first = (
            found.census
            if first is None or len(found.census.singles) > len(first.singles)
            else first
        )
        partly_seen: Casting | None = None
        for player in [choices.player] if choices.player else found.players[:_MOST_PLAYERS]:
            solids = (choices.solids,) if choices.solids else _sources(found.census, player)
            watched = Watched(player, solids, found.anchor)
            if controls := controls_at(session, opening, watched, keys, bool(choices.keys)):
                if casting := _with_solids(session, opening, watched, controls, choices, seed):
                    casting = casting._replace(census=found.census, files=session.about.files)
                    if not casting.roles.unseen_faces:
                        return casting
                    partly_seen = partly_seen or casting
                undecided = undecided or _no_solids(found.census, player, choices)
                if is_over := next(tries) > _MOST_PLAYERS or time.monotonic() > deadline:
                    break
        if partly_seen:  # It may still show faults, though it cannot pass.
            session.restart()
            return partly_seen
        if is_over:
            break
        session.watched = None
    if complaint and first is None:
        raise InputError(complaint)
    raise undecided or _no_player(first or Census(), choices)


def _sources(census: Census, player: str) -> tuple[str, ...]:
    """Those of the player's own, such as its sensors, go where it goes."""
    owner = player.rpartition(".")[0] if player.endswith(("rect", "box")) else player
    own = (f"{owner}.", f"{owner}[") if owner not in ("", "self") else ("\0",)
    groups = sorted(
        (name for name in census.groups if not name.startswith(own)),
        key=lambda name: -len(census.groups[name]),
    )
    singles = [
        name
        for name, single in census.singles.items()
        if not (single.is_member or name == player or name.startswith(own))
    ]
    return *groups[:_MOST_GROUPS], *singles[:_MOST_SINGLES]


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
        explorer, played, began = Explorer(opening, controls, roles, seed), 0, time.monotonic()
        while not _has_learned(roles, played, time.monotonic() - began):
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
    for key in controls.directions.values():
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
    still = [sort for sort in firm if not roles.is_moving(sort)]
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


def _no_player(census: Census, choices: GameChoices) -> UndecidedError:
    if choices.player:
        return UndecidedError(
            f"no key that we tried moves {choices.player} sideways. Name its keys with "
            "--keys, as in --keys left,right,space.",
            census,
            "",
        )
    likely = first_few(sorted(census.singles, key=lambda name: census.singles[name].is_member), 6)
    seen = f" The game has these boxes: {likely}." if likely else ""
    return UndecidedError(
        "we could not tell which is the player, as no key that we tried moves a box "
        f"sideways.{seen} "
        "Say it with --player, as in --player '(x, y, 24, 32)', and its keys with --keys.",
        census,
        "",
    )


def _no_solids(census: Census, player: str, choices: GameChoices) -> UndecidedError:
    if choices.solids:
        return UndecidedError(
            f"{player} never came near any of {choices.solids}, so nothing could be judged.",
            census,
            player,
        )
    groups = [
        f"{name} ({count(len(boxes), 'box', 'boxes')})" for name, boxes in census.groups.items()
    ]
    likely = first_few([*(f"{name} (a grid)" for name in census.grids), *groups], 6)
    grid = census.grids[0] if census.grids else "level"
    example = (
        f"[(x * 32, y * 32, 32, 32) for y, row in enumerate({grid}) for x, tile in "
        "enumerate(row) if tile == 1]"
    )
    return UndecidedError(
        f"the player is {player}, but we could not tell what is solid, as no box was seen to "
        "stop it."
        + f" The likely places are: {likely}." * bool(likely)
        + f' Say it with --solids, as in --solids "{example}".',
        census,
        player,
    )
