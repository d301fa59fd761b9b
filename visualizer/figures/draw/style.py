"""The user's choices about how figures look."""

from dataclasses import dataclass, replace

from visualizer.core.conventions import CONVENTIONS, Convention
from visualizer.figures.draw.theme import THEMES, Theme

OVERLAYS = {
    "circle": "The circle that the detectors turn on",
    "pixels": "Each tested pixel: filled if solid, hollow if free",
    "detectors": "The left and right detectors, and the arcs they swept",
    "chord": "The line between the two detectors",
    "normal": "The estimated normal",
    "previous": "The previous normal, which the search starts from",
    "reflection": "The incoming and reflected vectors",
    "path": "Where the ball or the walker has been",
    "bounces": "Each contact, and whether the estimate was used",
    "charts": "The charts under the picture",
    "field": "The estimated normals, as a field of whiskers",
    "trouble": "The worst trouble spots in view",
    "start": "Where each body began the tick",
    "wish": "Where each body asked to be",
    "escapes": "The four ways out of the obstacle under test",
    "limits": "The constraints gathered so far",
    "names": "The bodies' names",
    "paths": "The routes of platforms",
    "art": "A level's own art, under the collision shapes",
    "labels": "Names and numbers on the canvas",
    "legend": "What the marks mean",
    "grid": "The pixel grid, once pixels are large, or the tile grid",
}


@dataclass(frozen=True)
class Style:
    theme: Theme = THEMES["light"]
    convention: Convention = CONVENTIONS["gamemaker"]
    hidden: frozenset[str] = frozenset()
    view: str = "both"
    transparent: bool = False

    def shows(self, overlay: str) -> bool:
        return overlay not in self.hidden

    def without(self, *overlays: str) -> "Style":
        return replace(self, hidden=self.hidden.union(overlays))
