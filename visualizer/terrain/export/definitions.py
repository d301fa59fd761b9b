"""What one export takes from the user's work, and the definitions that it holds."""

import ast
from dataclasses import dataclass, field
from importlib import resources
from typing import Generic, TypeVar

import numpy as np

from visualizer.core.geometry import Box
from visualizer.terrain.masks.picture import Bits, Picture
from visualizer.terrain.masks.rules import SolidRule
from visualizer.terrain.masks.sprite import Sprite
from visualizer.terrain.normals.probing import SearchSettings

MODULES_OF = {
    "linear": ("ring", "linear", "chord"),
    "gallop": ("ring", "gallop", "chord"),
    "refined": ("ring", "refined"),
}
EXPORTABLE = tuple(MODULES_OF)
Node = TypeVar("Node", bound=ast.stmt, covariant=True)


@dataclass(frozen=True)
class Solidity:
    """How an image became a mask."""

    rule: SolidRule = field(default_factory=SolidRule)
    invert: bool = False
    outside: str = "air"
    crop: Box | None = None
    clean: int = 0
    picture: Picture | None = None
    """For the colours of its palette."""


@dataclass(frozen=True)
class ExportOptions:
    restitution: float = 1.0
    friction: float = 0.0
    sprite: Sprite | None = None
    solidity: Solidity = field(default_factory=Solidity)
    is_normal_only: bool = False


@dataclass(frozen=True)
class Definition(Generic[Node]):
    node: Node
    lines: list[str]
    """Of its whole module, since a syntax tree drops comments."""

    def comments_above(self, statement: ast.stmt) -> list[str]:
        line = self.lines[statement.lineno - 2].strip()
        return [line.removeprefix("# ")] if line.startswith("#") else []

    @property
    def source(self) -> str:
        return "\n".join(self.lines[self.node.lineno - 1 : self.node.end_lineno])


@dataclass(frozen=True)
class Constant:
    name: str
    value: float
    comments: list[str]


@dataclass(frozen=True)
class ConstantTable:
    name: str
    numbers: list[int]
    comments: list[str]


@dataclass(frozen=True)
class Logic:
    constants: list[Constant]
    tables: list[ConstantTable]
    records: dict[str, Definition[ast.ClassDef]]
    functions: dict[str, Definition[ast.FunctionDef]]
    public: list[str]
    is_for_teaching: bool


def listing_for(settings: SearchSettings, convention: str, tuning: ExportOptions) -> Logic:
    wrapper = [] if convention == "gamemaker" else [f"{convention}_normal"]
    listing = Logic([], [], {}, {}, ["surface_normal", *wrapper], tuning.is_normal_only)
    tuned = {"RADIUS": settings.radius, "STEP": settings.step, "TOLERANCE": settings.tolerance}
    tuned |= {"RESTITUTION": tuning.restitution, "FRICTION": tuning.friction}
    modules, tables = [*MODULES_OF[settings.method]], {}
    if not tuning.is_normal_only:
        modules += ["contact", "bouncing"]
        listing.public.insert(1, "bounce")
    if sprite := tuning.sprite:
        modules += ["shape", "shape_bouncing"]
        listing.public.append("bounce_shape")
        tuned |= {"SHAPE_WIDTH": sprite.size.x, "SHAPE_HEIGHT": sprite.size.y}
        solid = sprite.mask.solid
        tables = {"SHAPE_ROWS": _runs(solid), "SHAPE_COLUMNS": _runs(solid.T)}
    for module in (*modules, "engines"):
        source = (resources.files(__package__) / "logic" / f"{module}.py").read_text("utf-8")
        lines = source.splitlines()
        for node in ast.parse(source).body:
            comments = Definition(node, lines).comments_above(node)
            match node:
                case ast.Assign([ast.Name(name)], ast.Constant(int() | float() as value)):
                    value = float(tuned[name]) if name in tuned else value
                    listing.constants.append(Constant(name, value, comments))
                case ast.Assign([ast.Name(name)], ast.List()):
                    listing.tables.append(ConstantTable(name, tables[name], comments))
                case ast.ClassDef(name):
                    listing.records[name] = Definition(node, lines)
                case ast.FunctionDef(name) if module != "engines" or name in wrapper:
                    listing.functions[name] = Definition(node, lines)
    # The settings that a user may want to change come first.
    listing.constants.sort(key=lambda constant: constant.name not in tuned)
    return listing


def _runs(solid: Bits) -> list[int]:
    """The row, first column and last column of each unbroken line of pixels, in one flat list."""
    rows, edges = np.nonzero(np.diff(solid, prepend=False, append=False))
    numbers: list[int] = np.column_stack([rows[::2], edges[::2], edges[1::2] - 1]).ravel().tolist()
    return numbers


def fields_of(record: ast.ClassDef) -> list[tuple[str, ast.expr]]:
    fields = (node for node in record.body if isinstance(node, ast.AnnAssign))
    return [(ast.unparse(field.target), field.annotation) for field in fields]
