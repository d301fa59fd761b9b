"""Python, which is the logic's own text."""

from typing import ClassVar

from visualizer.normals.export.printer import Printer


class Python(Printer):
    comment, indent, gap, nothing = "#", "    ", "\n\n\n", "None"
    patterns: ClassVar = {"constant": "{} = {}"}

    def definitions(self) -> str:
        parts = (*self.listing.records.values(), *self.listing.functions.values())
        return self.gap.join(part.source for part in parts)
