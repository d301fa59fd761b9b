"""What we and a game's agent say to each other. Each request goes alone, in a list of one.

The agent takes requests between two frames of the game, and answers each with one `GameReply`.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Literal, NamedTuple

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import count
from visualizer.referee.flow import Flow
from visualizer.usercode.protocol import RawFailure, ReachedLine, Request

_LONG_FROM_MS = 50
MouseState = tuple[int, int, bool]
"""Its place, and whether its button is down."""
Hold = tuple[int, tuple[str, ...], MouseState | None, int]
"""A number of frames, the keys held in them, the mouse, and each frame's milliseconds or 0."""

Scalar = bool | int | float | str | None
Cell = Scalar | Box
"""One value of the game's, as it is reported."""


class SolidSource(Struct, frozen=True):
    """A collection of the game's that may hold solids, and how to read its members.

    An *accessor* is an expression in `each`, which is a member, and `at`, the numbers in its keys.
    `look(NAME)[key]` is what another of the game's dicts holds under the same key.
    """

    holder: str
    """An expression in the game's own names."""
    box: str = "None"
    """An accessor, as is `mask`."""
    mask: str = ""
    fields: tuple[str, ...] = ()
    """The accessors that tell one kind of member from another. The first is of its class."""
    props: tuple[tuple[Scalar, ...], ...] = ()
    """Their values for the kinds that are not solid, which are left out and left alone."""
    blank: tuple[Scalar, ...] | None = None
    """Of a grid: the kind of cell to put in the place of one that is taken away."""
    pitch: float = 0
    """Of a grid whose boxes depend on `at` alone: how far apart they are."""
    removal: Literal["remove", "move", "clear"] = "remove"
    """How a member is taken away: out of its holder, far off, or by clearing its mask."""


class BodySource(Struct, frozen=True):
    """A collection of things that may move, with accessors as for a `SolidSource`."""

    holder: str
    box: str
    place: str
    """The x and y to follow from line to line."""
    fields: tuple[str, ...]
    classes: tuple[str, ...] = ()
    """The names of those whose members are wanted."""
    is_lone: bool = False
    """Whether the holder is itself the one member."""


class Nudge(Struct, frozen=True, tag=True):
    number: str
    by: float


class Place(Struct, frozen=True, tag=True):
    """Put the player's top left corner here. None leaves it where it is on that axis."""

    x: float | None
    y: float | None
    is_asked: bool = False
    """By the user, who vouches that the player can be there."""


class TakeAway(Struct, frozen=True, tag=True):
    source: SolidSource
    area: Box | None = None
    """Only the members that reach into this."""
    spared: Box | None = None
    """And not those that reach into this."""
    most: int | None = None
    """Only so many, from the first, or all but so many if it is below 0."""


Edit = Nudge | Place | TakeAway


class Chase(Struct, frozen=True):
    """Steer the player along one axis after a body, and report the key of each frame."""

    bodies: tuple[tuple[str, str], ...]
    """By holder and class."""
    axis: int
    keys: tuple[str, str]
    offsets: tuple[float, ...]
    """For each time in turn that the body comes level with it: how far aside to keep till then.

    At 1 or -1 their ends would just meet.
    """


class Input(NamedTuple):
    keys: tuple[str, ...] = ()
    mouse: MouseState | None = None
    ms: int = 0
    """How long the frame takes, if not as long as the game asks."""
    edits: tuple[Edit, ...] = ()
    """What is done to the game just before it."""

    @property
    def is_long(self) -> bool:
        return self.ms >= _LONG_FROM_MS

    def after(self, *edits: Edit) -> "Input":
        return self._replace(edits=(*self.edits, *edits))


Route = tuple[Input, ...]
"""From the game's start, with one for each frame."""
IDLE = Input()
SETTLING_FRAMES = 6
"""What happens so soon after we have put the player somewhere is our doing."""


@cache
def holding(*keys: str) -> Input:
    """The same object for the same keys in any order, as routes are compared by identity."""
    in_order = tuple(sorted({*keys} - {""}))
    return Input(keys) if keys == in_order else holding(*in_order)


def tap(key: str) -> Route:
    return (holding(key),) * 3 + (IDLE,) * 12


def click(x: int, y: int) -> Route:
    return tuple(Input((), (x, y, is_down)) for is_down in (False, False, True, True, False))


def holds_of(route: Iterable[Input]) -> list[Hold]:
    groups = itertools.groupby(route, key=itemgetter(0, 1, 2))
    return [(len(list(frames)), keys, mouse, ms) for (keys, mouse, ms), frames in groups]


def edits_in(route: Iterable[Input]) -> dict[int, tuple[Edit, ...]]:
    return {index: held.edits for index, held in enumerate(route) if held.edits}


def is_unsettled(route: Sequence[Input]) -> bool:
    """Whether it ends just after an edit that the user has not asked for."""
    edits = (edit for held in route[-SETTLING_FRAMES:] for edit in held.edits)
    return not all(isinstance(edit, Place) and edit.is_asked for edit in edits)


def has_edits(route: Iterable[Input]) -> bool:
    return any(held.edits for held in route)


def in_words(route: Sequence[Input]) -> list[str]:
    def plain(held: Input) -> Input:
        mouse = held.mouse if held.mouse and held.mouse[2] else None
        return Input(held.keys, mouse, held.ms * held.is_long)

    steps, edits = [], edits_in(route)
    for first, end in itertools.pairwise([0, *edits, len(route)]):
        places = (edit for edit in edits.get(first, ()) if isinstance(edit, Place) and end > first)
        steps += [f"the player is put at ({at.x:g}, {at.y:g})" for at in places]
        for frames, keys, mouse, ms in holds_of(map(plain, route[first:end])):
            parts = [*keys, *([f"a click at {mouse[0]},{mouse[1]}"] if mouse else [])]
            length = count(frames, "frame") + (f" of {ms} ms" if ms else "")
            steps.append(f"{' + '.join(parts) or 'nothing'} for {length}")
    return steps


class Handle(NamedTuple):
    """A number that holds the player's place."""

    number: str
    axis: int
    per_px: float = 1


class Watched(Struct, frozen=True):
    """What to report of each frame, as expressions in the game's own names."""

    player: str
    """A rectangle, four numbers, or the x, y and radius of a circle."""
    solids: tuple[SolidSource, ...] = ()
    anchor: SolidSource | None = None
    """For a game that may scroll by moving its tiles. Places are measured from these."""
    handles: tuple[Handle, ...] = ()
    place: str = ""
    """The x and y to follow from line to line, if the box is only worked out from them."""
    mask: str = ""
    """The player's, or its image, if it collides by its pixels."""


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
    edits: dict[int, tuple[Edit, ...]]
    """By the index of the frame that they come before."""
    watched: Watched | None = None
    sampled: int = 0
    """How many of the last frames to report."""
    followed: int = 0
    """In how many of the last to follow values. The very last has its lines and changes too."""
    solid: Box | None = None
    """The one to report the changes of, where it is before the last frame."""
    filmed: int = 0
    """Of how many of the last to send the game's own picture."""
    area: Box | None = None
    """To cut those to."""
    covered: int = 0
    """For how many of the last to list the lines that ran. No collision test is then listed."""
    spied: int = 0
    """For how many of the last to list the collision tests. The very last has what it drew too."""
    read: tuple[str, ...] = ()
    """Expressions to report the values of, for each frame that is sampled."""
    taken: tuple[str, ...] = ()
    """Accessors to report the values of, for the last member that was taken away."""
    is_exact: bool = False
    """Whether to look for solids afresh in each frame."""
    reach: float = 0
    """How far round the player to look, if more than is needed to judge it."""
    bodies: tuple[BodySource, ...] = ()
    """To track in each frame that is sampled."""
    chase: Chase | None = None
    subject: tuple[Box, ...] = ()
    """The path of the body whose values are followed, if that is not the player."""
    known_hangs: tuple[tuple[str, int], ...] = ()
    """The files and lines at which it has hung before."""


class Live(Request, tag="live"):
    """A person plays. A reply comes for each frame, until the game ends."""

    watched: Watched
    reach: float


class Scan(Request, tag="scan"):
    first: list[str]
    """The user's expressions. The reply has what to say of each, should it have no box."""
    most_members: int


class KeepCheckpoint(Request, tag="mark"):
    """Keep a checkpoint here. The reply says whether that could be done."""

    is_rough: bool
    """One that needs no fork, and is good enough only for experiments."""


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


class MemberTable(Struct):
    """The members of one collection."""

    columns: dict[str, list[Cell]]
    """By accessor. The first is of their classes."""
    is_grid: bool = False
    is_nested: bool = False

    @property
    def count(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def rows(self) -> Iterator[dict[str, Cell]]:
        cells = zip(*self.columns.values(), strict=True)
        return (dict(zip(self.columns, row, strict=True)) for row in cells)


class GameState(Struct):
    """All that the game's names lead to, by expression, the nearest first."""

    numbers: dict[str, int | float | None] = {}
    boxes: dict[str, Box] = {}
    masks: dict[str, Vec] = {}
    """Their sizes."""
    tables: dict[str, MemberTable] = {}


class SolidKind(NamedTuple):
    """Things of one kind are taken to behave alike."""

    holder: str
    values: tuple[Scalar, ...]
    """Of its source's fields."""


class PackedMask(NamedTuple):
    width: int
    height: int
    pixels: bytes
    """A byte for each, compressed."""


class CollisionTest(NamedTuple):
    """Of two masks, the first is at 0 and the other at its offset."""

    one: Box
    other: Box
    is_hit: bool
    is_by_mask: bool
    written_at: tuple[str, int] | None
    """The file and the line that worked that offset out, if values were followed."""


class RawFrame(Struct, array_like=True):
    player: Box | None
    near: list[tuple[int, float, float, float, float, int | None]] | None = None
    """The index of a kind, a box and the index of a mask. None if as in the frame before."""
    mask: int | None = None
    is_round: bool = False
    lost: str = ""
    """The player's box, if that is no place."""


class RawBodies(Struct, array_like=True):
    """What has changed among them in one frame."""

    changed: list[tuple[int, int, float, float, float, float]]
    """A serial number, the index of a kind, and a box."""
    gone: list[int]
    walls: list[tuple[int, float, float, float, float]] | None
    """Now and then, the solids far round the player."""
    key: str = ""
    """That was pressed in a chase."""


class Screenshot(Struct):
    png: bytes
    left: float
    top: float


class BoxChange(Struct):
    """What one line did to the player's box and to a solid's, as the game has them."""

    file: str
    line: int
    step: int
    """The last of the lines that had been reported."""
    before: tuple[Box | None, Box | None]
    after: tuple[Box, Box | None]


class GameReply(Struct):
    failure: RawFailure | None = None
    has_ended: bool = False
    has_opened: bool = False
    """Of a game that has ended or failed: whether it had opened its window."""
    is_marked: bool = False
    played: int = 0
    """How many frames were begun."""
    frames: list[RawFrame] = []
    bodies: list[RawBodies] = []
    kinds: list[SolidKind] = []
    masks: list[PackedMask] = []
    readings: list[list[Cell]] = []
    taken: list[Cell] = []
    about: About | None = None
    state: GameState | None = None
    complaints: list[str] = []
    covered: dict[str, int] = {}
    """How often each line ran."""
    tests: list[CollisionTest] = []
    drawn: list[tuple[Box, bool]] = []
    """Each with whether it is a circle."""
    pointed_at: list[Box] = []
    """What the last frame tested a point against."""
    flow: Flow | None = None
    lines: list[ReachedLine] = []
    changes: list[BoxChange] = []
    pictures: list[Screenshot | None] = []
    scroll: Vec = ZERO
    held: Hold | None = None
    """What a person held in this frame."""

    @property
    def has_hung(self) -> bool:
        return bool(self.failure and self.failure.kind == "hung")
