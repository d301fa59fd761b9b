"""What we and a game's agent say to each other. Each request goes alone, in a list of one.

The agent takes requests between two frames of the game, and answers each with one `GameReply`.
"""

import itertools
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import count
from visualizer.referee.flow import Flow
from visualizer.usercode.protocol import RawFailure, ReachedLine, Request

MouseState = tuple[int, int, bool]
"""Its place, and whether its button is down."""
Hold = tuple[int, tuple[str, ...], MouseState | None, int]
"""A number of frames, the keys held in them, the mouse, and each frame's milliseconds or 0."""


class Input(NamedTuple):
    keys: tuple[str, ...] = ()
    mouse: MouseState | None = None
    ms: int = 0
    """How long the frame takes, if not as long as the game asks."""


Route = tuple[Input, ...]
"""From the game's start, with one for each frame."""
IDLE = Input()


@cache
def holding(*keys: str) -> Input:
    """The same object each time, which makes routes small and quick to compare."""
    return Input(tuple(sorted(set(keys))))


def holds_of(route: Iterable[Input]) -> list[Hold]:
    return [(len(list(frames)), *held) for held, frames in itertools.groupby(route)]


def route_of(holds: Iterable[Hold]) -> Route:
    return tuple(itertools.chain.from_iterable((Input(*hold[1:]),) * hold[0] for hold in holds))


def in_words(route: Sequence[Input], long_from_ms: int = 50) -> list[str]:
    def plain(held: Input) -> Input:
        mouse = held.mouse if held.mouse and held.mouse[2] else None
        return Input(held.keys, mouse, held.ms if held.ms >= long_from_ms else 0)

    steps = []
    for frames, keys, mouse, ms in holds_of(map(plain, route)):
        parts = [*keys, *([f"a click at {mouse[0]},{mouse[1]}"] if mouse else [])]
        length = count(frames, "frame") + (f" of {ms} ms" if ms else "")
        steps.append(f"{' + '.join(parts) or 'nothing'} for {length}")
    return steps


class Watched(Struct, frozen=True):
    """What to report of each frame, as expressions in the game's own names."""

    player: str
    solids: tuple[str, ...] = ()
    anchor: str = ""
    """Of a game that scrolls by moving its tiles: those tiles. Places are measured from them."""
    uses_tests: bool = False
    """Whether any rectangle that the player is tested against counts too."""


class Start(Request, tag="start"):
    """Always the first. The reply comes when the game ends its first frame, and has `about`."""

    script: str
    folder: str
    scratch: str
    """A folder for the private copy of its project. What an earlier run left may be there."""
    count_file: str
    """Kept up with how many frames of a request have begun, as a number of 8 bytes."""
    stack_file: str
    """For Python's fault handler. These two are read if the process dies."""
    seed: int
    is_followable: bool
    is_live: bool


class Play(Request, tag="play"):
    """`seconds` is for each frame."""

    holds: list[Hold]
    watched: Watched | None = None
    sampled: int = 0
    """How many of the last frames to report."""
    followed: int = 0
    """In how many of the last to follow values. The very last has its lines and picture too."""
    covered: int = 0
    """For how many of the last to list the lines that ran."""
    is_exact: bool = False
    """Whether to look for solids afresh in each frame, and report the player's tests."""
    reach: float = 0
    """How far round the player to look, if more than is needed to judge it."""
    known_hangs: tuple[tuple[str, int], ...] = ()
    """The files and lines at which it has hung before."""


class Live(Request, tag="live"):
    """A person plays. A reply comes for each frame, until the game ends."""

    watched: Watched
    reach: float


class TakeInventory(Request, tag="inventory"):
    checks: list[str]
    """Expressions that should have boxes. The reply has a complaint, or nothing, for each."""


class KeepCheckpoint(Request, tag="mark"):
    """Keep a checkpoint here. The reply says whether that could be done."""


class Back(Request, tag="back"):
    """To the last checkpoint, after giving up so many."""

    marks: int


class About(Struct):
    keys: list[str] = []
    """Those that the game names or has polled, as pygame names them after `K_`, in lower case."""
    all_keys: list[str] = []
    has_mouse: bool = False
    has_masks: bool = False
    screen: Vec = ZERO
    can_fork: bool = False
    files: list[str] = []


class Single(Struct):
    box: Box
    tests: int
    """In how many of the last frame's collision tests it seemed to be."""
    is_member: bool
    """Of one of the groups."""


class Inventory(Struct):
    """All the boxes that the game's names lead to, by expression."""

    singles: dict[str, Single] = {}
    groups: dict[str, list[Box]] = {}
    grids: dict[str, tuple[str, list[Box]] | None] = {}
    """Tables that may be a level, and hold no boxes. Each may have a guess at its walls."""
    places: dict[str, Vec] = {}
    """Pairs of numbers that may be an x and a y, but have no size that we can see."""
    in_the_world: dict[str, str] = {}
    """The true box of each thing whose rectangle is on the screen by now, with that thing."""


class Sort(Struct, frozen=True, array_like=True):
    """Things of one sort are taken to behave alike."""

    class_name: str
    sources: tuple[str, ...]
    flags: str
    """Its fields that are True."""
    variant: str
    """Its type or name, if it has such a field."""
    is_rect: bool
    """Whether its box is one of pygame's, so that values can be followed from it."""
    by_mask: bool
    is_ragged: bool
    """Whether much of its box is clear, as that of a mask or a circle may be."""
    is_sloped: bool = False
    """Whether its names call it a ramp or a slope."""


class RawFrame(Struct, array_like=True):
    player: Box | None
    near: list[tuple[int, float, float, float, float]] | None = None
    """A sort's index and a box for each. None if they are as in the frame before."""
    mask: tuple[Box, list[Box]] | None = None
    """The box round the player's pixels, and those of the things that it shares a pixel with."""
    tests: list[tuple[int, bool]] | None = None
    """The line of each collision test of the player, and whether it hit."""
    lost: str = ""
    """The player's box, if that is no place."""
    is_round: bool = False
    """Whether the player is a circle, which `mask` then stands for."""


class Screenshot(Struct):
    png: bytes
    left: float
    top: float


class GameReply(Struct):
    failure: RawFailure | None = None
    has_ended: bool = False
    has_opened: bool = False
    """Of a game that has ended or failed: whether it had opened its window."""
    is_marked: bool = False
    played: int = 0
    """How many frames were begun."""
    frames: list[RawFrame] = []
    sorts: list[Sort] = []
    about: About | None = None
    inventory: Inventory | None = None
    complaints: list[str] = []
    covered: list[str] = []
    pointed_at: list[Box] = []
    """What the last frame tested a point against, if it was exact."""
    flow: Flow | None = None
    lines: list[ReachedLine] = []
    picture: Screenshot | None = None
    scroll: Vec = ZERO
    held: Hold | None = None
    """What a person held in this frame."""
