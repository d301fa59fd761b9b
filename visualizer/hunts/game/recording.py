"""A find in a game, as plain data: all that is needed to show it, and to play it again."""

from msgspec import Struct
from msgspec.structs import replace

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import Phrase, phrase
from visualizer.hunts.game.frames import Controls
from visualizer.hunts.game.guessing.evidence import Role
from visualizer.referee.faults import Cause, Fault
from visualizer.referee.solids import Side, Solid
from visualizer.referee.twins import Twins
from visualizer.usercode.game.protocol import Hold, Screenshot, Sort, Watched

_PLACE = ("step", "file", "line", "code", "deed", "twins")


class GameSetup(Struct, frozen=True):
    """What was worked out about a game."""

    watched: Watched
    controls: Controls
    roles: list[tuple[Sort, Role]] = []
    inset: Vec = Vec(0, 0)
    usual_tests: list[int] = []
    """The lines of the collision tests that are made of the player in every ordinary frame."""


class Snapshot(Struct, array_like=True):
    """One frame."""

    player: Box | None
    solids: list[tuple[str, Role, Box]] | None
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
    sources: dict[str, dict[int, str]] = {}
    """The text of those lines and of their neighbours, by file and number."""


class RootLine(Struct, frozen=True):
    """The earlier line that a fault began with."""

    file: str
    line: int
    code: str
    tick: int
    twins: Twins = Twins()


class ToldFault(Struct):
    """A fault, with its words as they were shown."""

    tick: int
    last_tick: int
    kind: str
    is_serious: bool
    what: str
    size: float = 0
    solid: Solid | None = None
    side: Side | None = None
    why: str = ""
    condition: str = ""
    step: int | None = None
    file: str | None = None
    line: int | None = None
    code: str = ""
    deed: str = ""
    twins: Twins | int = 0
    """Version 0.2 stored only the first of its parts."""
    root: RootLine | None = None
    gist: str = ""
    """Of an error: its kind and its words."""

    @staticmethod
    def of(fault: Fault, tick: int, last_tick: int) -> "ToldFault":
        cause = fault.cause
        # What a game's solid is, is only our guess, and is no part of the cause.
        solid = fault.solid and Solid(fault.solid.box, fault.solid.owner)
        seen = (
            fault.kind,
            fault.is_serious,
            str(_in_frames(fault.what)),
            fault.size,
            solid,
            fault.side,
        )
        told = ToldFault(tick, last_tick, *seen, str(cause.why or ""), str(cause.condition or ""))
        return replace(told, **{name: getattr(cause, name) for name in _PLACE})

    def fault(self, body: str) -> Fault:
        what, why, condition = (
            phrase("{words}", words=w) if w else None for w in (self.what, self.why, self.condition)
        )
        twins, root = Twins(self.twins) if isinstance(self.twins, int) else self.twins, self.root
        where = self.step, self.file, self.line, self.code, self.deed, twins
        began = (
            Cause(file=root.file, line=root.line, code=root.code, twins=root.twins)
            if root
            else None
        )
        seen = (
            self.size,
            self.solid,
            self.side,
            body,
            Cause("game", why, *where, condition, began),
        )
        return Fault(self.kind, self.is_serious, what or phrase(""), *seen)


def _in_frames(what: Phrase) -> Phrase:
    """The referee's tick is a game's frame."""
    inner = {
        name: _in_frames(each) for name, each in what.facts.items() if isinstance(each, Phrase)
    }
    return Phrase(what.template.replace(" tick", " frame"), {**what.facts, **inner})


class Recording(Struct):
    version: int
    script: str
    """The name of the game's script."""
    seed: int
    fault: ToldFault
    keys: list[Hold]
    """From the game's start to the last of the frames."""
    cast: GameSetup
    first_tick: int
    frames: list[Snapshot]
    detail: Detail
    repeats: bool = True
