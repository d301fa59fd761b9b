"""The `mask` command."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np

from visualizer.cli import options
from visualizer.cli.options import text_option
from visualizer.cli.output import for_each_file, show, tell_written
from visualizer.core.files import Reads, noting_reads, refuse_to_overwrite
from visualizer.core.geometry import ZERO
from visualizer.core.saving import save_output
from visualizer.core.text import tidy_list
from visualizer.platformer.as_mask import read_sheet
from visualizer.terrain.masks.picture import ONE_WAY


@dataclass(frozen=True)
class _MaskReport:
    file: str
    width: int
    height: int
    rule: str
    invert: bool
    solid_pixels: int
    level: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return {name: fact for name, fact in asdict(self).items() if name != "level"} | self.level

    def __str__(self) -> str:
        share = self.solid_pixels / (self.width * self.height)
        rule = f"{self.rule}, inverted" if self.invert else self.rule
        solid = f"{self.solid_pixels} solid pixels ({share:.1%})"
        if one_way := self.level.get("one_way_pixels"):
            solid += f", {one_way} of them one-way"
        return f"{self.file}: {self.width}x{self.height}, rule {rule}, {solid}"


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@options.mask_options
@text_option("--out", "BW.png", "Save the mask: black is solid, white is free.")
@options.json_option
def command(images: tuple[str, ...], out: str | None, as_json: bool, **flags: Any) -> int:
    """Say what is solid in each image."""
    if out is not None and len(images) > 1:
        raise click.UsageError("--out takes one image at a time.")
    if out is not None and not out.lower().endswith(".png"):
        raise click.UsageError(f"--out writes a PNG, so its name should end in .png, not '{out}'.")
    reading = options.reading(flags)

    def report(image: str) -> None:
        sources: Reads = {}
        with noting_reads(sources):
            sheet = read_sheet(image, reading.level)
        mask, level = options.mask_of(image, sheet, reading), dict[str, Any]()
        if sheet.origin is not None:
            kinds = np.asarray(sheet.cropped(reading.crop).image)
            corner = reading.crop.origin if reading.crop else ZERO
            level["origin"] = tidy_list(sheet.origin + corner)
            level["one_way_pixels"] = int((mask.solid & (kinds == ONE_WAY)).sum())
        if out is not None:
            refuse_to_overwrite(out, sources)
            if copy := save_output(Path(out), mask.to_png()):
                tell_written(out, copy)
        facts = mask.width, mask.height, mask.rule, reading.invert, mask.solid_pixels
        show(_MaskReport(image, *facts, level), as_json)

    return for_each_file(images, report)
