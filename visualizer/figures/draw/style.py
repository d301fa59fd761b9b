"""The user's choices about how figures look."""

from dataclasses import dataclass, replace

from visualizer.core.conventions import CONVENTIONS, Convention
from visualizer.figures.draw.theme import THEMES, Theme

COMMON_OVERLAYS = {
    "code": "The pseudo-code beside the picture, with its current line lit",
    "labels": "Names and numbers on the canvas",
    "legend": "What the marks mean",
    "grid": "The pixel grid, once pixels are large, or the tile grid",
}

USUAL_TEXT_SIZE = 12.5
EXTRA_OVERLAYS = frozenset({"reference", "components", "code", "numbers"})
"""Off until they are asked for."""


@dataclass(frozen=True)
class Style:
    theme: Theme = THEMES["light"]
    convention: Convention = CONVENTIONS["gamemaker"]
    hidden: frozenset[str] = frozenset()
    view: str = "both"
    transparent: bool = False
    extras: frozenset[str] = frozenset()
    text_size: float = USUAL_TEXT_SIZE
    is_close_up: bool = False
    """Whether a probe is the subject, and so shows its search however small it is."""

    @property
    def text_scale(self) -> float:
        return self.text_size / USUAL_TEXT_SIZE

    def shows(self, overlay: str) -> bool:
        return overlay in self.extras if overlay in EXTRA_OVERLAYS else overlay not in self.hidden

    def without(self, *overlays: str) -> "Style":
        return replace(self, hidden=self.hidden.union(overlays))
