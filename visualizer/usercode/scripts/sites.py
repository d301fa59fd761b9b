"""The places in rewritten code that log values. An event is a site's number, and those values."""

from dataclasses import dataclass, field

FieldKey = str | float


@dataclass(eq=False)
class Statement:
    """A statement, or the test of one. It logs its variables."""

    file: str
    number: int
    function: str
    variables: list[str]
    is_conditional: bool
    is_implicit: bool
    """In a constructor or an operator, whose work is charged to the line that used it."""


@dataclass(frozen=True)
class Slot:
    """A variable or a field. It logs its value, and a field adds its table and its key."""

    variable: str = ""
    """Unique among those of one name."""
    key: FieldKey | None = None
    """Of the field that it is, or that a pattern takes it from."""
    is_a_field: bool = False


@dataclass(eq=False, kw_only=True)
class Site:
    """An expression whose value is one of its parts, rounded perhaps, or else is its own."""

    line: Statement
    parts: list["Site | None"] = field(default_factory=list)
    chooses: bool = False
    """Whether it, or a part of it, picks among values as `min` does."""
    call: "Site | None" = None
    """That it is an argument of."""
    is_compared: bool = False


@dataclass(eq=False)
class ReadSite(Site):
    slot: Slot


@dataclass(eq=False)
class OperationSite(Site):
    operator: str
    """As Python's `operator` names it."""


class CallSite(Site):
    pass


@dataclass(eq=False)
class TableSite(Site):
    keys: list[FieldKey | None]


@dataclass(eq=False)
class EnterSite(Site):
    """The top of a function."""

    slots: list[Slot]
    positions: list[int]
    """Of the argument that each slot comes from."""


@dataclass(eq=False)
class StoreSite(Site):
    """Just after an assignment. With an operator, its parts are the old value and the operand."""

    slots: list[Slot]
    is_new: bool = False
    operator: str = ""


class ReturnSite(Site):
    pass


@dataclass(eq=False)
class SkipSite(Site):
    """What a store or a return would have done. A store's parts are its target and its value."""

    number: int
    outcome: bool
    """Of the test, that keeps it from running."""
    is_a_return: bool
    operator: str = ""


class TestSite(Site):
    pass
