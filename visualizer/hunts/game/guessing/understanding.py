"""Working out a game from what it does: how to get in, who the player is, and what is solid."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.core.errors import InputError, suggest
from visualizer.core.geometry import Box
from visualizer.hunts.game.choices import GameChoices, UndecidedError, no_player, no_solids
from visualizer.hunts.game.exploring import LEAD_IN, Explorer
from visualizer.hunts.game.frames import Controls, Thing, frames_in
from visualizer.hunts.game.guessing.candidates import candidates_at
from visualizer.hunts.game.guessing.opening import openings, without_detours
from visualizer.hunts.game.guessing.roles import GameRoles
from visualizer.hunts.game.guessing.steering import controls_at, keys_to_try
from visualizer.hunts.game.recording import GameSetup
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import Inventory, Route, Watched, holding

_FEWEST_FRAMES, _MOST_FRAMES = 700, 4000
_EXACT_FRAMES = 200
"""Long enough to see whether it collides by mask."""
_WALK_FRAMES, _GLANCE_FRAMES = 70, 4
_MOST_PLAYERS, _MOST_TRIES = 2, 3
# For a slow game. It is given longer while no solid has been found.
_LEARNING_SECONDS, _SEEKING_SECONDS, _MOST_SECONDS = 6, 20, 60
_WHOLE_LEVEL_PX = 50_000


class Understanding(NamedTuple):
    opening: Route
    watched: Watched
    controls: Controls
    roles: GameRoles
    explorer: Explorer
    player: Box
    level: Sequence[Thing]
    """All the things that there are at the opening."""
    usual_tests: list[int]
    repeats: bool
    scrolls: bool = False
    inventory: Inventory = Inventory()
    files: Sequence[str] = ()
    """Of the game's own code."""
    doubt: str = ""
    """Why the game could not be worked out. Only its errors can then be found."""

    @staticmethod
    def undecided(error: InputError) -> "Understanding":
        roles, inventory = (
            GameRoles(controls := Controls({})),
            getattr(error, "inventory", Inventory()),
        )
        explorer, watched = Explorer((), controls, roles, 0), Watched("None")
        nothing = Understanding(
            (), watched, controls, roles, explorer, Box(0, 0, 0, 0), (), [], True
        )
        return nothing._replace(inventory=inventory, doubt=str(error))

    @property
    def setup(self) -> GameSetup:
        roles = list(self.roles.known.items())
        return GameSetup(self.watched, self.controls, roles, self.roles.inset, self.usual_tests)


def understand_game(process: GameProcess, choices: GameChoices, seed: int) -> Understanding:
    for key in choices.keys:
        if process.about.all_keys and key not in process.about.all_keys:
            raise InputError(
                f"--keys: pygame has no key '{key}'. {suggest(key, process.about.all_keys)}"
            )
    search = _PlayerSearch(process, choices, seed)
    for opening in openings(process):
        if understanding := search.best_at(opening):
            return understanding
        if search.is_over or process.failures.unsupported:
            break
        process.watched = None
    raise search.failure


class _PlayerSearch:
    """It tries the likeliest players on one screen after another."""

    def __init__(self, process: GameProcess, choices: GameChoices, seed: int) -> None:
        self._process, self._choices, self._seed = process, choices, seed
        self._began, self._tries = _seconds(process, choices), 0
        self._complaint = self._steered = ""
        self._inventories: list[Inventory] = []
        self._undecided: UndecidedError | None = None

    @property
    def is_over(self) -> bool:
        is_late = _seconds(self._process, self._choices) > self._began + _MOST_SECONDS
        return self._tries >= _MOST_TRIES or is_late

    @property
    def failure(self) -> InputError:
        if lacking := self._process.failures.unsupported:
            return InputError(f"{self._process.game.told(lacking)}.")
        if self._complaint and not self._inventories:
            return InputError(self._complaint)
        fullest = max(
            self._inventories, key=lambda inventory: len(inventory.singles), default=Inventory()
        )
        return self._undecided or no_player(fullest, self._steered, self._choices)

    def best_at(self, opening: Route) -> Understanding | None:
        partly_seen = None
        for understanding in (
            self._understandings_at(opening) if self._has_what_was_said(opening) else ()
        ):
            if not understanding.roles.unseen_faces:
                return understanding
            partly_seen = partly_seen or understanding
        if partly_seen:  # It may still show faults, though it cannot pass.
            self._process.restart()
        return partly_seen

    def _has_what_was_said(self, opening: Route) -> bool:
        flags = {"--player": self._choices.player, "--solids": self._choices.solids}
        given = {flag: expression for flag, expression in flags.items() if expression}
        self._process.play(opening, len(opening))
        said = zip(given, self._process.inventory(list(given.values())).complaints, strict=False)
        self._complaint = next((f"{flag}: {words}" for flag, words in said if words), "")
        return not self._complaint

    def _understandings_at(self, opening: Route) -> Iterator[Understanding]:
        process, choices = self._process, self._choices
        keys = keys_to_try(process, choices.keys)
        found = candidates_at(process, opening, keys)
        self._inventories.append(inventory := found.inventory)
        self._steered = self._steered or found.steered
        for player in [choices.player] if choices.player else found.players[:_MOST_PLAYERS]:
            solids = (choices.solids,) if choices.solids else found.sources_for(player)
            watched = Watched(player, solids, found.anchor)
            if controls := controls_at(process, opening, watched, keys, bool(choices.keys)):
                shortest = without_detours(process, opening, watched, controls.movers[0])
                if understanding := _with_solids(
                    process, shortest, watched, controls, choices, self._seed
                ):
                    yield understanding._replace(inventory=inventory, files=process.about.files)
                self._undecided = self._undecided or no_solids(
                    inventory, player, choices, process.about.has_masks
                )
                self._tries += 1
                if self.is_over:
                    return


def _seconds(process: GameProcess, choices: GameChoices) -> float:
    """Less the waits for hangs. A hunt of so many frames takes no notice of the clock."""
    return 0 if choices.frames else time.monotonic() - process.failures.seconds_waited


def _with_solids(
    process: GameProcess,
    opening: Route,
    watched: Watched,
    controls: Controls,
    choices: GameChoices,
    seed: int,
) -> Understanding | None:
    # Watching a game's tests is slow, and is needed only if some solid is in no list.
    tries, tested = [watched], replace(watched, uses_tests=True)
    if not choices.solids:
        is_needed = _tests_unlisted_boxes(process, opening, tested, controls)
        tries = [tested] if is_needed else [watched, tested]
    for serial, watched in enumerate(tries):
        process.restart()  # A scroll is measured from the game's start.
        process.watched, process.home, process.has_scrolled = watched, opening[:-LEAD_IN], False
        roles = GameRoles(controls, is_told=bool(choices.solids))
        explorer, played = Explorer(opening, controls, roles, seed), 0
        began = _seconds(process, choices)
        while not _has_learned(roles, played, _seconds(process, choices) - began):
            since, routes = explorer.next_visit(process.can_fork)
            for route in routes:
                frames = frames_in(
                    process.play(
                        route,
                        since,
                        True,
                        is_exact=process.about.has_masks and played < _EXACT_FRAMES,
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
        if process.has_scrolled and anchor != watched.anchor and len(tries) < _MOST_TRIES:
            # What was taken to be the world moves against it, as clouds do.
            tries.insert(serial + 1, replace(tried, anchor=anchor))
        elif _has_solids(roles):
            process.restart()
            process.watched = replace(watched, anchor=anchor)
            return _surveyed(process, opening, process.watched, controls, roles, explorer)
    return None


def _tests_unlisted_boxes(
    process: GameProcess, opening: Route, watched: Watched, controls: Controls
) -> bool:
    process.watched = watched
    for key in controls.movers:
        route = opening + (holding(key),) * _WALK_FRAMES
        reply = process.play(route, len(route) - _GLANCE_FRAMES)
        for frame in frames_in(reply, route[-_GLANCE_FRAMES:]):
            unlisted = (t.box for t in frame.near if t.sort.sources[0] not in watched.solids)
            if len({*unlisted}) > 1:
                return True
    return False


def _anchor_among(roles: GameRoles, watched: Watched) -> str:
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


def _has_learned(roles: GameRoles, frames: int, seconds: float) -> bool:
    if _has_solids(roles):
        return frames >= _FEWEST_FRAMES or seconds > _LEARNING_SECONDS
    return frames >= _MOST_FRAMES or seconds > _SEEKING_SECONDS


def _has_solids(roles: GameRoles) -> bool:
    return any(role != "prop" for role in roles.known.values())


def _surveyed(
    process: GameProcess,
    opening: Route,
    watched: Watched,
    controls: Controls,
    roles: GameRoles,
    explorer: Explorer,
) -> Understanding | None:
    whole = frames_in(
        process.play(opening, len(opening) - 1, is_exact=True, reach=_WHOLE_LEVEL_PX), opening[-1:]
    )
    if not whole or whole[0].player is None:
        return None
    keys = [*controls.directions.values(), *controls.actions[:1]]
    route = opening + tuple(holding(key) for key in keys for _ in range(10))
    frames = frames_in(process.play(route, len(opening), is_exact=True), route[len(opening) :])
    tested = [{line for line, _ in frame.tests} for frame in frames]
    process.close()
    again = process.play(route, len(opening)).frames
    repeats = [frame.player for frame in frames] == [frame.player for frame in again]
    usual = sorted(set.intersection(*tested)) if tested else []
    return Understanding(
        opening, watched, controls, roles, explorer, whole[0].player, whole[0].near, usual, repeats
    )
