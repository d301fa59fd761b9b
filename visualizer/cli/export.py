"""The `export` command."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from visualizer.cli import options, probe_options
from visualizer.cli.options import box_of, choice_option, number_in, one_of, option, text_option
from visualizer.cli.output import tell_written
from visualizer.core import limits
from visualizer.core.conventions import CONVENTIONS
from visualizer.core.files import refuse_to_overwrite
from visualizer.platformer.as_mask import read_sheet
from visualizer.platformer.files import is_scene_file
from visualizer.platformer.options import OpenOptions
from visualizer.terrain.audit.comparing import checks_from
from visualizer.terrain.export.definitions import ExportOptions, Solidity
from visualizer.terrain.export.source import (
    LANGUAGES,
    demo_path,
    demo_source,
    export_source,
    save_source,
)
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.rules import SolidRule
from visualizer.terrain.masks.sprite import read_sprite


@click.command()
@option("--language", one_of("language", LANGUAGES), f"{', '.join(LANGUAGES)}.", required=True)
@text_option("--out", "FILE", "The file to write.", required=True)
@probe_options.built_in
@choice_option(
    "--convention", CONVENTIONS, "Adds a wrapper for an engine's angles", default="gamemaker"
)
@option("--restitution", number_in(limits.RESTITUTION, "E"), "Default 1.", default=1.0)
@option("--friction", number_in(limits.FRICTION, "F"), "Default 0.", default=0.0)
@text_option("--shape", "SPRITE", "Add a bounce_shape for this image's solid pixels.")
@option("--shape-crop", box_of("X,Y,W,H"), "The sprite's cell, if its image is a sheet.")
@option("--only", one_of("part", ("normal",)), "normal: just surface_normal, to teach from.")
@text_option("--demo", "IMAGE", "Also write a pygame program that throws balls on this image.")
@text_option("--test-vectors", "IMAGE", "Add a self-test made from this mask.", "image")
@options.mask_options
def command(language: str, out: str, convention: str, image: str | None, **flags: Any) -> None:
    """Write a normal and a bounce as code for your game, by linear, gallop or refined."""
    shape, shape_crop = flags["shape"], flags["shape_crop"]
    if shape_crop and shape is None:
        raise click.UsageError("--shape-crop needs --shape.")
    demo, is_normal_only = flags["demo"], bool(flags["only"])
    if shape and is_normal_only:
        raise click.UsageError("--shape adds a bounce, which --only normal leaves out.")
    if demo and language != "python":
        raise click.UsageError("--demo writes a pygame program, so it needs --language python.")
    if demo and is_scene_file(demo):
        raise click.UsageError("--demo needs an image. `mask --out` makes one from a level.")
    reading, settings = options.reading(flags), probe_options.search(flags)
    mask, solidity = _terrain(image or demo, reading)
    sprite = None if shape is None else read_sprite(shape, shape_crop)
    tuning = ExportOptions(
        flags["restitution"], flags["friction"], sprite, solidity, is_normal_only
    )
    checks = checks_from(mask, settings) if mask and image else ()
    sources = {Path(out): export_source(language, settings, convention, checks, out, tuning)}
    if demo:
        shown = replace(tuning, solidity=_terrain(demo, reading)[1]) if image else tuning
        sources[demo_path(Path(out))] = demo_source(Path(out), Path(demo), shown)
    for path, source in sources.items():
        refuse_to_overwrite(path, filter(None, (image, shape, demo)))
        tell_written(path, save_source(source, language, path))


def _terrain(image: str | None, reading: OpenOptions) -> tuple[Mask | None, Solidity]:
    if image is None:
        idle = replace(reading, solid=SolidRule(), invert=False, outside=OpenOptions.outside)
        options.warn_of_idle(idle, "", "an export with no --test-vectors")
        return None, Solidity(reading.solid, reading.invert, reading.outside)
    sheet = read_sheet(image, reading.level)
    mask = options.mask_of(image, sheet, reading)
    rule = SolidRule.parse(mask.rule)
    return mask, Solidity(rule, reading.invert, reading.outside, reading.crop, reading.clean, sheet)
