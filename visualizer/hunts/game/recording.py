"""A find in a game, as plain data: all that is needed to show it, and to play it again."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from visualizer.core.geometry import Box
from visualizer.hunts.finds import Find
from visualizer.hunts.game.footage import Footage
from visualizer.hunts.game.frames import GameFrame, name_of
from visualizer.hunts.game.kinds import GameRole
from visualizer.hunts.game.surroundings import runs_in
from visualizer.hunts.game.tolerances import reach_of
from visualizer.referee.faults import Fault
from visualizer.referee.groups import Origin
from visualizer.referee.mistakes import mistake_in
from visualizer.usercode.game.protocol import (
    Hold,
    Input,
    Place,
    Route,
    Screenshot,
    SolidKind,
    in_words,
)


class GameNames(Struct, frozen=True):
    """What the game called its player and its solids. A replay finds both again by experiment."""

    player: str = ""
    solids: tuple[str, ...] = ()


class Cast(Struct, frozen=True):
    watched: GameNames = GameNames()
    body: str = ""
    """The expression that gives the one that has the fault, if that is not the player."""


class Snapshot(Struct, array_like=True):
    """One frame."""

    player: Box | None
    """Or the body that has the fault."""
    solids: list[tuple[str, GameRole, Box]] | None
    """Each with its name. None if they are as in the frame before."""
    mask: Box | None = None


class RanLine(Struct, array_like=True):
    file: str
    number: int
    function: str
    variables: dict[str, str]
    player: Box
    """As the line is about to run."""


class Detail(Struct):
    """One frame, played again and watched."""

    lines: list[RanLine] = []
    picture: Screenshot | None = None
    """Of a frame that has no footage."""
    sources: dict[str, dict[int, str]] = {}
    """The text of those lines and of their neighbours, by file and number."""


class Recording(Struct):
    script: str
    """The name of the game's script."""
    seed: int
    keys: list[Hold]
    """From the game's start to the last of the frames."""
    cast: Cast
    first_tick: int
    frames: list[Snapshot]
    detail: Detail
    places: dict[int, Place] = {}
    """Where the player is put, by the index of the frame that follows."""
    footage: Footage | None = None

    @property
    def route(self) -> Route:
        frames = (held for hold in self.keys for held in (Input(*hold[1:]),) * hold[0])
        places = self.places
        return tuple(
            held.after(places[i]) if i in places else held for i, held in enumerate(frames)
        )


GameFind = Find[Recording]


def game_find(
    fault: Fault, ticks: tuple[int, int], recording: Recording, gist: str = ""
) -> GameFind:
    """`ticks` are the fault's first and last. The `gist` tells one error from another."""
    fault = replace(fault, unit="frame")
    origin = Origin.of(fault)
    before = recording.frames[: max(ticks[0] - recording.first_tick, 1)]
    start = before[-1].player if before else None
    # What also happens in frames of the usual length is not caused by a long one.
    follows = origin._replace(involves="", root=None) if origin.involves else None
    more_keys = {
        "body": recording.cast.body or "player",
        "keys": in_words(recording.route[: ticks[0]]),
    }
    origin, mistake = origin._replace(how=gist or origin.how), mistake_in(fault)
    cure = mistake.cure if mistake else ""
    return Find(fault, origin, recording, *ticks, start, cure, follows=follows, more_keys=more_keys)


def snapshots_of(
    frames: Sequence[GameFrame],
    role_of: Callable[[SolidKind], GameRole],
    before: GameFrame | None = None,
) -> Iterator[Snapshot]:
    near = before and list(before.near)
    for frame in frames:
        around = frame.player.grown(reach_of(frame.player)) if frame.player else None
        solids = [
            (name_of(thing.kind), role_of(thing.kind), box)
            for thing in frame.near
            for box in (runs_in(thing, around) if thing.mask and around else [thing.box])
        ]
        firm = [solid for solid in solids if solid[1] != "prop"]
        has_changed = list(frame.near) != near or any(thing.mask for thing in frame.near)
        near = list(frame.near)
        yield Snapshot(frame.player, firm if has_changed else None, frame.core)
