"""The `mask` command."""

from dataclasses import asdict, dataclass
from typing import Any

import click

from visualizer.cli import options
from visualizer.cli.output import for_each_file, show
from visualizer.core.files import refuse_to_overwrite, write_whole
from visualizer.core.reads import Reads, noting_reads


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


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@options.mask_options
@click.option("--out", metavar="BW.png", help="Save the mask: black is solid, white is free.")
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
            mask = options.read_mask(image, reading)
        if out is not None:
            refuse_to_overwrite(out, sources)
            write_whole(out, mask.to_png())
        facts = mask.width, mask.height, mask.rule, reading.invert, mask.solid_pixels
        show(_MaskReport(image, *facts), as_json)

    return for_each_file(images, report)
