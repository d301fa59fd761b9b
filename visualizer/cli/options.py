"""Flags that several commands share."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from visualizer.cli.output import mention, warn
from visualizer.core import limits
from visualizer.core.errors import InputError, blame, choose, ignored
from visualizer.core.settings import Fields, built, spelled
from visualizer.core.text import parse_box, parse_number, parse_pair
from visualizer.platformer.as_mask import masked, read_sheet
from visualizer.platformer.levels.selectors import checked_selector
from visualizer.platformer.options import OpenOptions, cell_box, options_for
from visualizer.platformer.scenes.level import parse_tile_size
from visualizer.terrain.masks.mask import OUTSIDES, Mask
from visualizer.terrain.masks.picture import Picture
from visualizer.terrain.masks.rules import SolidRule

F = TypeVar("F", bound=Callable[..., Any])
_FLAGS = {"sprite": "crop", "overrides": "set"}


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


def box_of(name: str) -> Parsed:
    return Parsed(name, partial(parse_box, "it"))


def number_in(allowed: limits.Range, name: str = "N") -> Parsed:
    return Parsed(name, lambda text: allowed.check("it", parse_number(text)))


def one_of(what: str, valid: Collection[str]) -> Parsed:
    return Parsed("NAME", lambda text: choose(what, text, valid))


def option(name: str, kind: Parsed, tip: str, *aliases: str, **more: Any) -> Callable[[F], F]:
    return click.option(name, *aliases, type=kind, help=tip, **more)


def choice_option(
    name: str, valid: Collection[str], tip: str, what: str = "", **more: Any
) -> Callable[[F], F]:
    """Its help ends with the choices."""
    kind = one_of(what or name.removeprefix("--"), valid)
    return option(name, kind, f"{tip}: {', '.join(valid)}.", **more)


def text_option(name: str, metavar: str, tip: str, *aliases: str, **more: Any) -> Callable[[F], F]:
    return click.option(name, *aliases, metavar=metavar, help=tip, **more)


def whole_option(
    name: str, allowed: limits.Range, tip: str, *aliases: str, **more: Any
) -> Callable[[F], F]:
    kind = click.IntRange(int(allowed.low), int(allowed.high))
    return click.option(name, *aliases, type=kind, help=tip, **{"metavar": "N", **more})


def flag(name: str, tip: str, *aliases: str) -> Callable[[F], F]:
    return click.option(name, *aliases, is_flag=True, help=tip)


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


sprite_options = together(
    text_option("--shape", "SPRITE.png", "An image whose solid pixels are the body.", type=Path),
    option("--shape-crop", box_of("X,Y,W,H"), "One cell of that image."),
)


def given(kind: Any, flags: Fields) -> Any:
    """Settings from only the flags that were typed, so that defaults stand in one place."""
    return built(kind, {name: value for name, value in flags.items() if value is not None})


def reading(flags: Fields) -> OpenOptions:
    cell, grid, crop = (flags.get(name) for name in ("cell", "grid", "crop"))
    if (cell is None) != (grid is None) or (cell and crop):
        raise click.UsageError("--cell and --grid go together, and take the place of --crop.")
    crop = cell_box(cell, grid) if cell and grid else crop
    options: OpenOptions = given(OpenOptions, {**flags, "sprite": crop})
    return options


def warn_of_idle(options: OpenOptions, subject: str, file: str) -> None:
    """Name each flag that cannot apply to a file opened as this subject."""
    usual, applying = spelled(OpenOptions()), options_for(subject, file)
    for name, value in spelled(options).items():
        if value != usual[name] and name not in applying:
            warn(ignored(f"--{_FLAGS.get(name, name.replace('_', '-'))}", file))


def read_mask(image: str, options: OpenOptions) -> Mask:
    return mask_of(image, read_sheet(image, options.level), options)


def mask_of(image: str, sheet: Picture, options: OpenOptions) -> Mask:
    with blame(image):
        mask = masked(sheet, options).mask
    warn_of_idle(options, "image", image)
    mention(image, mask.notes)
    if warning := mask.warning():
        warn(f"{image}: {warning}")
    return mask


check_option = flag("--check", "Exit with 1 on a serious fault, and 2 if nothing could be judged.")
level_options = together(
    text_option("--sector", "NAME", "Of a SuperTux level (default main)."),
    option("--tileset", Parsed("FILE", Path), "A SuperTux level's .strf, if it is not found."),
    option(
        "--layers",
        Parsed("NAME,...", lambda text: tuple(filter(None, map(str.strip, text.split(","))))),
        "The solid layers of a Tiled map (default: a guess).",
    ),
    text_option("--level", "NAME", "Of a file that has several (LDtk: its first)."),
    *(
        option(f"--{use}", Parsed("SELECTOR", checked_selector), tip, multiple=True)
        for use, tip in {
            "walls": "What is solid in a level, such as layer:Ground or class:wall. It turns the "
            "guess off. Also name:, property:, id:, value:, and A+B. May be repeated.",
            "one-way": "What can be jumped through from below.",
            "hurts": "What hurts, and is not solid.",
            "free": "What is not solid, whatever else says so.",
        }.items()
    ),
    option(
        "--tile-size",
        Parsed("N|W,H", parse_tile_size),
        "In pixels, of a level of tile numbers or characters (default 32).",
    ),
    click.option(
        "--top-down/--side-view", default=None, help="Whether the level is seen from above."
    ),
)

json_option = flag("--json", "Print one JSON object a line.", "as_json")

ticks_option = whole_option("--ticks", limits.TICKS, "How many ticks to run.", required=True)

mask_options = together(
    option(
        "--solid",
        Parsed("RULE", SolidRule.parse),
        "What is solid: auto (default), alpha[:T], dark[:T], light[:T], key:#RRGGBB, "
        "colour:#RRGGBB[,...] or index:N[,...].",
    ),
    flag("--invert", "Swap solid and free."),
    option(
        "--outside",
        one_of("outside", OUTSIDES),
        "What lies beyond the image: air (default), solid or extend.",
    ),
    option("--crop", box_of("L,T,W,H"), "Use only this part, whose corner becomes 0,0."),
    option("--cell", pair_of("COLUMN,ROW"), "Use only this cell of a sheet, from 0,0."),
    option("--grid", pair_of("W,H", limits.TILE_SIZE), "The size of a sheet's cells."),
    whole_option("--clean", limits.SPECK_PIXELS, "Remove specks and holes of fewer than N pixels."),
    level_options,
)
