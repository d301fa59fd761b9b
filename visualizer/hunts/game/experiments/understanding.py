"""Working out a game from what it does: how to get in, who the player is, and what is solid."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.core.errors import InputError, suggest
from visualizer.core.geometry import Box
from visualizer.hunts.game.bodies.census import keeps_to_a_line, take_census
from visualizer.hunts.game.bodies.tracks import Census
from visualizer.hunts.game.choices import GameChoices, UndecidedError, no_player, no_solids
from visualizer.hunts.game.experiments.lab import Lab
from visualizer.hunts.game.experiments.opening import openings, without_detours
from visualizer.hunts.game.experiments.player import PlayerBox, PlayerFinder
from visualizer.hunts.game.experiments.steering import controls_at, keys_to_try, lacks_a_pair
from visualizer.hunts.game.experiments.survey import Survey
from visualizer.hunts.game.frames import Controls, Thing
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.level import fence_round
from visualizer.hunts.game.tolerances import PIXEL
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import IDLE, GameReply, GameState, Route, Watched, holding

_MOST_PLAYERS, _MOST_SURVEYS, _SCREENS_FOR_A_BETTER = 3, 3, 6
_SHOWN_MEMBERS, _TRIED_FRAMES = 4000, 10
_LONGEST_FALL = 90


class Understanding(NamedTuple):
    opening: Route = ()
    controls: Controls = Controls({})
    survey: Survey | None = None
    player: Box = Box(0, 0, 0, 0)
    level: Sequence[Thing] = ()
    """All the things that are watched, as they are at the opening."""
    repeats: bool = True
    state: GameState = GameState()
    files: Sequence[str] = ()
    may_be_scenery: bool = False
    """Whether the player goes against its keys, as a part of a level that scrolls does."""
    census: Census = Census()
    scrolls: bool = False
    doubt: str = ""
    """Why the game could not be worked out. Only its errors can then be found."""

    @staticmethod
    def undecided(error: InputError) -> "Understanding":
        return Understanding(state=getattr(error, "state", GameState()), doubt=str(error))

    @property
    def watched(self) -> Watched:
        return self.survey.lab.watched if self.survey else Watched("None")

    @property
    def kinds(self) -> Kinds:
        return self.survey.kinds if self.survey else Kinds()


def understand_game(
    process: GameProcess,
    choices: GameChoices,
    ways_in: Iterable[Route] = (),
    spare: GameProcess | None = None,
) -> Understanding:
    """It tries one screen after another, unless it is given the routes to try."""
    for key in (*choices.keys, *(key for held in choices.opening for key in held.keys)):
        if process.about.all_keys and key not in process.about.all_keys:
            flag, known = "--keys" if key in choices.keys else "--opening", process.about.all_keys
            raise InputError(f"{flag}: pygame has no key '{key}'. {suggest(key, known)}")
    search, lab = _PlayerSearch(process, spare, choices), Lab(process)
    given = ways_in or ([choices.opening] if choices.opening else ())
    search.may_put_off, screens_since = not (given or choices.keys or choices.player), 0
    for opening in given or openings(lab):
        if understanding := search.best_at(opening, may_shorten=not given):
            return understanding
        screens_since += bool(search.put_off)
        is_spent = search.surveys >= _MOST_SURVEYS or screens_since >= _SCREENS_FOR_A_BETTER
        if is_spent or process.failures.unsupported:
            break
    search.may_put_off = False
    for opening in search.put_off:
        if understanding := search.best_at(opening, may_shorten=True):
            return understanding
    raise search.failure


def _fall_after(lab: Lab, opening: Route) -> Route:
    """The wait until a player that starts in the air has landed, and so can jump and be lifted."""
    tops = [box.top for box in lab.path(opening, (IDLE,) * 2)]
    if len(tops) == 2 and tops[1] > tops[0] + PIXEL:
        tops = [box.top for box in lab.path(opening, (IDLE,) * _LONGEST_FALL)]
    rests = (tops[at : at + _TRIED_FRAMES] for at in range(len(tops) - _TRIED_FRAMES))
    return (IDLE,) * next((at for at, r in enumerate(rests, 2) if max(r) - min(r) <= PIXEL), 0)


class _PlayerSearch:
    def __init__(
        self, process: GameProcess, spare: GameProcess | None, choices: GameChoices
    ) -> None:
        self._process, self._spare, self._choices, self.surveys = process, spare, choices, 0
        self._complaint, self._fullest = "", GameState()
        self._undecided: UndecidedError | None = None
        self.put_off: list[Route] = []
        """Screens on which something answers to a key, but not to the game's left and right."""
        self.may_put_off = False

    @property
    def failure(self) -> InputError:
        if lacking := self._process.failures.unsupported:
            return InputError(f"{self._process.game.told(lacking)}.")
        if self._complaint and not self._fullest.numbers:
            return InputError(self._complaint)
        return self._undecided or no_player(self._fullest, self._choices)

    def best_at(
        self, opening: Route, may_shorten: bool, may_wait: bool = True
    ) -> Understanding | None:
        lab, choices = Lab(self._process, self._spare), self._choices
        if not self._has_what_was_said(lab, opening):
            return None
        lab.check_the_spare(opening)
        keys = keys_to_try(self._process, choices.keys)
        finder = PlayerFinder(lab, opening, keys, choices.player)
        self._fullest = max(self._fullest, finder.idle, key=lambda state: len(state.numbers))
        for boxes in itertools.islice(finder.players(), _MOST_PLAYERS):
            lab.watched = replace(boxes[0].watched, mask="")
            if self.surveys >= _MOST_SURVEYS:
                break
            fall = _fall_after(lab, opening) if may_wait else ()
            if fall and (landed := self.best_at(opening + fall, may_shorten, may_wait=False)):
                return landed
            may_wait = False
            controls = controls_at(lab, opening, keys, bool(choices.keys))
            # A key that starts the game seems to steer all that then begins to move.
            if controls and self.may_put_off and lacks_a_pair(controls, keys):
                self.put_off += [opening] * (opening not in self.put_off)
                continue
            # A player runs by itself only in a game whose left and right do nothing.
            if controls and (controls.directions or choices.player or not finder.has_sideways_keys):
                lab.controls, self.surveys = controls, self.surveys + 1
                start = without_detours(lab, opening) if may_shorten else opening
                census = Census()
                if keeps_to_a_line(lab, start):
                    census = take_census(lab, start, Kinds(), choices.bodies, may_be_a_bat=True)
                survey = self._surveyed(lab, start, boxes, census.has_a_bat)
                state = lab.scan(start, most=_SHOWN_MEMBERS).state or GameState()
                if survey.kinds.solid and not census.has_a_bat:
                    census = take_census(lab, start, survey.kinds, choices.bodies)
                has_enough = survey.kinds.solid or census.has_a_bat
                if has_enough and (known := self._completed(start + census.start, survey, state)):
                    return known._replace(census=census)
                self._undecided = self._undecided or no_solids(state, lab.watched.player, choices)
                if not controls.directions:
                    break  # A key that starts the level again seems to lift each thing in it.
        return None

    def _surveyed(
        self, lab: Lab, start: Route, boxes: Sequence[PlayerBox], is_a_bat: bool
    ) -> Survey:
        survey = Survey(lab, start, boxes, self._choices.solids, is_a_bat)
        if is_a_bat:
            return survey
        if box := survey.refitted:
            boxes = [box]
        elif lab.watched.handles and not survey.kinds.solid:
            # A player that keeps to a track cannot be put just anywhere, so only play can tell.
            boxes = [box.unplaceable() for box in boxes]
        else:
            return survey
        lab.watched, lab.passed = boxes[0].watched, set()
        return Survey(lab, start, boxes, self._choices.solids)

    def _has_what_was_said(self, lab: Lab, opening: Route) -> bool:
        flags = {"--player": self._choices.player, "--solids": self._choices.solids}
        given = {flag: expression for flag, expression in flags.items() if expression}
        reply = lab.scan(opening, first=list(given.values())) if given else GameReply()
        state = reply.state or GameState()
        parts = (name for name in state.numbers if name not in given.values())
        found = (*state.boxes, *state.tables, *parts)
        complaints = (
            f"{flag}: {words}"
            for (flag, said), words in zip(given.items(), reply.complaints, strict=False)
            if not any(name.startswith(said) for name in found)
        )
        self._complaint = next(complaints, "")
        return not self._complaint

    def _completed(self, opening: Route, survey: Survey, state: GameState) -> Understanding | None:
        """From a fresh start, as a scroll is measured from there."""
        lab, process = survey.lab, self._process
        keys = [*lab.controls.directions.values(), *lab.controls.actions[:1]]
        then = tuple(holding(key) for key in keys for _ in range(_TRIED_FRAMES))

        def from_the_start(is_again: bool) -> GameReply:
            if is_again and lab.process is process:
                process.close()  # What repeats in one process may not in another.
            lab.process.watched = lab.watched
            lab.process.restart()
            return lab.process.play(opening + then, len(opening), mark=True)

        first, again = lab.each(from_the_start, (False, True))
        lab.spare = None  # It now has other work.
        repeats = [each.player for each in first.frames] == [each.player for each in again.frames]
        player, level = lab.everything(opening)
        if player is None:
            return None
        survey.kinds.fence = fence_round(player, level, survey.kinds)
        is_odd = lab.controls.is_reversed and not self._choices.player
        facts = player, level, repeats, state, process.about.files, is_odd
        return Understanding(opening, lab.controls, survey, *facts)
