"""The `mask` and `probe` commands."""

from dataclasses import asdict, dataclass
from typing import Any

import click

from visualizer.cli import options
from visualizer.cli.output import for_each_file, show, tell
from visualizer.core.files import refuse_to_overwrite, write_whole
from visualizer.core.geometry import Vec
from visualizer.formats.points import Point, read_points
from visualizer.masks.mask import load_mask
from visualizer.normals.probing import probe


@dataclass(frozen=True)
class _MaskReport:
    file: str
    width: int
    height: int
    rule: str
    invert: bool
    solid_pixels: int

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        share = self.solid_pixels / (self.width * self.height)
        return (
            f"{self.file}: {self.width}x{self.height}, rule {self.rule}"
            f"{', inverted' if self.invert else ''}, {self.solid_pixels} solid pixels ({share:.1%})"
        )


@click.command("mask")
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@options.mask_options
@click.option("--out", metavar="BW.png", help="Save the mask: black is solid, white is free.")
@options.json_option
def mask_command(images: tuple[str, ...], out: str | None, as_json: bool, **reading: Any) -> int:
    """Say what is solid in each image."""
    if out is not None and len(images) > 1:
        raise click.UsageError("--out takes one image at a time.")
    if out is not None and not out.lower().endswith(".png"):
        raise click.UsageError(f"--out writes a PNG, so its name should end in .png, not '{out}'.")

    def report(image: str) -> None:
        mask = load_mask(image, **reading)
        if out is not None:
            refuse_to_overwrite(out, image)
            write_whole(out, mask.to_png())
        facts = mask.width, mask.height, mask.rule, reading["invert"], mask.solid_pixels
        show(_MaskReport(image, *facts), as_json)
        if warning := mask.warning():
            tell(f"Warning: {image}: {warning}")

    return for_each_file(images, report)


@click.command("probe")
@click.argument("image")
@click.option("--at", type=options.pair_of(), multiple=True, help="A point; may be repeated.")
@click.option("--points", metavar="CSV", help="A file of x,y[,previous], header optional.")
@options.placement_options
@options.method_options
@options.mask_options
@options.json_option
def probe_command(
    image: str,
    at: tuple[Vec, ...],
    points: str | None,
    previous: float | None,
    solid: str,
    invert: bool,
    outside: str,
    as_json: bool,
    **probing: Any,
) -> None:
    """Estimate the surface normal at points of an image."""
    if not at and points is None:
        raise click.UsageError("Give a point with --at X,Y, or a file of them with --points.")
    wanted = [Point(point, None) for point in at] + ([] if points is None else read_points(points))
    mask = load_mask(image, solid=solid, invert=invert, outside=outside)
    if warning := mask.warning():
        tell(f"Warning: {image}: {warning}")
    for point, own_previous in wanted:
        start = previous if own_previous is None else own_previous
        show(probe(mask, point, previous=start, **options.given(probing)), as_json)
