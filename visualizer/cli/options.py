"""Flags that several commands share."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

import click

from visualizer.cli.output import mention, tell
from visualizer.core import limits
from visualizer.core.errors import InputError, choose
from visualizer.core.text import parse_box, parse_number, parse_pair
from visualizer.formats.mask_files import load_mask
from visualizer.formats.open_options import cell_box
from visualizer.masks.mask import OUTSIDES, Mask
from visualizer.masks.rules import SolidRule
from visualizer.scenes.model.level import LEVEL_OPTIONS

F = TypeVar("F", bound=Callable[..., Any])


class Parsed(click.ParamType[Any]):
    """A flag read by one of our own parsers, whose message click then ties to the flag."""

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except InputError as error:
            self.fail(str(error), param, ctx)


def pair_of(name: str = "X,Y", allowed: limits.Range = limits.COORDINATE) -> Parsed:
    return Parsed(name, lambda text: limits.vector("it", parse_pair("it", text), allowed))


def number_in(allowed: limits.Range, name: str = "N") -> Parsed:
    return Parsed(name, lambda text: allowed.check("it", parse_number(text)))


def one_of(what: str, valid: Collection[str]) -> Parsed:
    return Parsed("NAME", lambda text: choose(what, text, valid))


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """Only the flags that were typed, so that defaults stand in one place."""
    return {name: value for name, value in flags.items() if value is not None}


def take_reading(flags: dict[str, Any]) -> dict[str, Any]:
    """Takes the mask options out of `flags`, as `load_mask` names them."""
    cell, grid = flags.pop("cell"), flags.pop("grid")
    reading = {
        name: flags.pop(name) for name in ("solid", "invert", "outside", "crop", *LEVEL_OPTIONS)
    }
    if (cell is None) != (grid is None) or (cell and reading["crop"]):
        raise click.UsageError("--cell and --grid go together, and take the place of --crop.")
    return given(reading | ({"crop": cell_box(cell, grid)} if cell else {}))


def read_mask(image: str, flags: dict[str, Any]) -> tuple[Mask, dict[str, Any]]:
    """Takes the mask options out of `flags`, and returns them as the fields of a figure."""
    reading = take_reading(flags)
    mask = load_and_tell(image, reading)
    return mask, given({"sprite": reading.pop("crop", None), **reading})


def load_and_tell(image: str, reading: dict[str, Any]) -> Mask:
    mask = load_mask(image, **reading)
    mention(image, mask.notes)
    if warning := mask.warning():
        tell(f"Warning: {image}: {warning}")
    return mask


level_options = together(
    click.option("--sector", metavar="NAME", help="Of a SuperTux level (default main)."),
    click.option("--tileset", metavar="FILE.strf", help="Of a SuperTux level, if it is not found."),
    click.option(
        "--layers",
        type=Parsed(
            "NAME,...", lambda text: [n for name in text.split(",") if (n := name.strip())]
        ),
        help="The solid layers of a Tiled map (default: a guess).",
    ),
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

ticks_option = click.option(
    "--ticks",
    type=click.IntRange(1, int(limits.TICKS.high)),
    required=True,
    metavar="N",
    help="How many ticks to run.",
)

mask_options = together(
    click.option(
        "--solid",
        type=Parsed("RULE", lambda text: str(SolidRule.parse(text))),
        default="auto",
        help="What is solid: auto (default), alpha[:T], dark[:T], light[:T], key:#RRGGBB, "
        "colour:#RRGGBB[,...] or index:N[,...].",
    ),
    click.option("--invert", is_flag=True, help="Swap solid and free."),
    click.option(
        "--outside",
        type=one_of("outside", OUTSIDES),
        default="air",
        help="What lies beyond the image: air (default), solid or extend.",
    ),
    click.option(
        "--crop",
        type=Parsed("L,T,W,H", lambda text: parse_box("it", text)),
        help="Use only this part, whose corner becomes 0,0.",
    ),
    click.option(
        "--cell", type=pair_of("COLUMN,ROW"), help="Use only this cell of a sheet, from 0,0."
    ),
    click.option(
        "--grid", type=pair_of("W,H", limits.TILE_SIZE), help="The size of a sheet's cells."
    ),
    level_options,
)
