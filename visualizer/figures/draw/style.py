"""The user's choices about how figures look."""

from dataclasses import dataclass, replace

from visualizer.core.conventions import CONVENTIONS, Convention
from visualizer.figures.draw.theme import THEMES, Theme

COMMON_OVERLAYS = {
    "labels": "Names and numbers on the canvas",
    "legend": "What the marks mean",
    "grid": "The pixel grid, once pixels are large, or the tile grid",
}

EXTRA_OVERLAYS = frozenset({"reference", "components"})
"""Off until they are asked for."""


@dataclass(frozen=True)
class Style:
    theme: Theme = THEMES["light"]
    convention: Convention = CONVENTIONS["gamemaker"]
    hidden: frozenset[str] = frozenset()
    view: str = "both"
    transparent: bool = False
    extras: frozenset[str] = frozenset()

    def shows(self, overlay: str) -> bool:
        return overlay in self.extras if overlay in EXTRA_OVERLAYS else overlay not in self.hidden

    def without(self, *overlays: str) -> "Style":
        return replace(self, hidden=self.hidden.union(overlays))
