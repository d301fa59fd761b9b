"""What the pointer does to a scene: selecting, moving, resizing, aiming, adding and painting."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import pair
from visualizer.figures.draw.shapes import Blocks, Key, Label, Line, Marker, Shape, handle, outline
from visualizer.figures.draw.style import Theme
from visualizer.figures.platformer.tick import body_at
from visualizer.platformer.levels.choices import choosing
from visualizer.platformer.levels.selectors import matches, selectors_like
from visualizer.platformer.pipeline.steps import BodyStep
from visualizer.platformer.scenes import edits
from visualizer.platformer.scenes.level import USES, Level, LevelOptions, PartType, Use
from visualizer.platformer.scenes.scene import Body, Scene
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.referee.solids import SOLID, Tile
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.modes.scene.editor import SceneDocument, SceneEditor

TOOLS = {
    "select": "Click a body to inspect it. Drag it, its corner or its arrow to change its start.",
    "add": "Click to place a new body, or drag out its size.",
    "paint": "Paint tiles. Shift erases.",
}
WALLS = "walls"
"""The tool that points at a level's parts, which only levels have."""
BRUSHES = {
    "solid": SOLID,
    "slope": Tile(solid=True, slope="bottom-right"),
    "one-way": Tile(solid=True, one_way="top"),
    "spikes": Tile(attributes=("hurts",)),
    "ice": Tile(solid=True, attributes=("ice",)),
    "water": Tile(attributes=("water",)),
    "fire": Tile(attributes=("fire",)),
}
# A velocity's arrow starts at the top right corner, clear of where a body is grabbed, and spans
# this many ticks.
_ARROW_TICKS = 4
_CLICK_PX = 4
_MOST_OUTLINED = 1500


@dataclass
class _Drag:
    part: str
    origin: Vec
    """Where the pointer went down, or for painting where it last was."""
    body: Body | None = None


class SceneTools:
    def __init__(self, editor: SceneEditor) -> None:
        self._editor, self._playhead, self._edit = editor, editor.playhead, editor.edit
        self.tool = "select"
        self.brush, self.preset = "solid", "box"
        self.slope = BRUSHES["slope"]
        self.layer = 0
        self._picked: SceneDocument | None = None
        """The player is selected as a scene opens, but gets handles only once it is clicked."""
        self._drag: _Drag | None = None
        self._gesture = object()

    def set_slope(self, name: str, value: Any) -> None:
        self.slope = replace(self.slope, **{name: value})

    def handle_shapes(self, theme: Theme) -> Iterator[Shape]:
        if handles := self._handles():
            body = self._scene.bodies[self._editor.selected or 0]
            yield outline(body.box, theme.accent.faded(0.7), 1, dash=3)
            if "size" in handles:
                yield Marker(handles["size"], "square", theme.accent, 5)
            for index in range(len(body.route.points) if body.route else 0):
                yield handle(handles[f"stop {index}"], theme.accent)
            if tip := handles.get("velocity"):
                yield Line((body.box.corners[1], tip), theme.accent, 1.5, dash=3)
                yield handle(tip, theme.accent)
                words = f"velocity {pair(body.velocity)}"
                yield Label(tip, words, theme.accent, body.velocity, optional=True)

    def handle_under(self, pointer: Pointer) -> str | None:
        return pointer.handle_among(self._handles())

    def press(self, pointer: Pointer) -> None:
        playhead, self._gesture = self._playhead, object()
        part, self._picked = self.handle_under(pointer), self._editor.document
        if self.tool == "paint":
            self._drag = _Drag("paint", pointer.at)
            self.drag(pointer)
        elif self.tool == "add":
            corner = _snapped(pointer.at, pointer)
            self._edit(edits.add_body(self._scene, corner, self.preset), self._gesture)
            playhead.seek_tick(1)
            playhead.go_to_phase("start")
            self._editor.select(len(self._scene.bodies) - 1)
            self._drag, self.tool = _Drag("span", corner, self._scene.bodies[-1]), "select"
        else:
            if part is None:
                self._editor.select(body_at(playhead.tick, playhead.step_index, pointer.at))
            if (index := self._editor.selected) is not None:
                self._drag = _Drag(part or "body", pointer.at, self._scene.bodies[index])

    def drag(self, pointer: Pointer) -> None:
        drag, index = self._drag, self._editor.selected
        if drag and drag.part == "paint":
            self._paint_line(drag, pointer)
        elif drag and drag.body and index is not None and index < len(self._scene.bodies):
            by = _snapped(pointer.at - drag.origin, pointer)
            if drag.part != "span" or by.length * pointer.camera.zoom >= _CLICK_PX:
                changes = self._dragged(drag, drag.body, by)
                self._edit(edits.change_body(self._scene, index, **changes), self._gesture)

    def _dragged(self, drag: _Drag, body: Body, by: Vec) -> dict[str, Any]:
        if drag.part == "velocity":
            return {"velocity": (by * (1 / _ARROW_TICKS) + body.velocity).rounded(3)}
        if drag.part.startswith("stop") and body.route:
            points = list(body.route.points)
            points[int(drag.part.split()[1])] += by
            return {"route": replace(body.route, points=tuple(points))}
        box = self._dragged_box(drag, body, by)
        return {"box": Box(*box.origin.rounded(3), *(max(1, side) for side in box.size.rounded(3)))}

    def release(self) -> None:
        self._drag = None

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    @property
    def _scene(self) -> Scene:
        return self._editor.scene

    def _handles(self) -> dict[str, Vec]:
        """But for a path's, they belong to a body's start, and show only while it is there."""
        playhead = self._playhead
        is_picked = self._picked is self._editor.document and self.tool == "select"
        is_busy = playhead.ticks.playing or isinstance(playhead.current_step, BodyStep)
        if self._editor.selected is None or is_busy or not is_picked:
            return {}
        body = self._scene.bodies[self._editor.selected]
        points = enumerate(body.route.points if body.route else ())
        stops = {f"stop {index}": point + body.box.size * 0.5 for index, point in points}
        if playhead.tick.before.states[self._editor.selected].box != body.box:
            return stops
        aim = {} if body.route else {"velocity": body.box.corners[1] + body.velocity * _ARROW_TICKS}
        return {"size": body.box.end} | aim | stops

    def _dragged_box(self, drag: _Drag, body: Body, by: Vec) -> Box:
        if drag.part == "span":
            return Box.enclosing((drag.origin, drag.origin + by))
        if drag.part == "size":
            return Box(*body.box.origin, *body.box.size + by)
        playhead, index = self._playhead, self._editor.selected or 0
        shown = playhead.tick.before.states[index].box
        if playhead.tick_number > 1 and shown != self._scene.bodies[index].box:
            # It has travelled since the start. Where it is dropped becomes its new start.
            drag.body = body = replace(body, box=shown)
            playhead.seek_tick(1)
            playhead.go_to_phase("start")
        return body.box.moved(by)

    def _paint_line(self, drag: _Drag, pointer: Pointer) -> None:
        """Every cell between the last point and this one, however fast the pointer went."""
        brush = self.slope if self.brush == "slope" else BRUSHES[self.brush]
        tile = None if pointer.shift else brush
        before = scene = self._scene
        self.layer = min(self.layer, max(len(scene.tilemaps) - 1, 0))
        pieces = min(256, math.ceil((pointer.at - drag.origin).length / 4)) or 1
        for piece in range(1, pieces + 1):
            tilemap = scene.tilemaps[self.layer] if scene.tilemaps else Tilemap((), {})
            at = drag.origin.towards(pointer.at, piece / pieces)
            offset = tilemap.offset_at(self._playhead.tick.tick - (self._playhead.step_index == 0))
            scene = edits.paint(scene, self.layer, *tilemap.cell_at(at, offset), tile)
        drag.origin = pointer.at
        if scene is not before:
            self._edit(scene, self._gesture)


def _snapped(vector: Vec, pointer: Pointer) -> Vec:
    """To whole pixels, or with Shift to tenths."""
    return vector.rounded(1 if pointer.shift else 0)


class WallPicker:
    """Pointing at a level's tile or object, to see why it is solid or not and to say otherwise."""

    def __init__(self, level: Callable[[], Level]) -> None:
        self._level = level
        self.point: Vec | None = None
        self.depth = 0
        """Which of the things that lie there is meant."""
        self.like: str | None = None

    def pick(self, point: Vec) -> None:
        self.point, self.depth, self.like = point, 0, None

    def go_deeper(self, depth: int) -> None:
        self.depth, self.like = depth, None

    @property
    def found(self) -> list[PartType]:
        parts = self._level().parts
        return parts.at(self.point) if parts and self.point else []

    @property
    def type(self) -> PartType | None:
        found = self.found
        return found[min(self.depth, len(found) - 1)] if found else None

    @property
    def offered(self) -> list[str]:
        return selectors_like(part) if (part := self.type) else []

    @property
    def selector(self) -> str | None:
        offered = self.offered
        return self.like if self.like in offered else next(iter(offered), None)

    @property
    def sentence(self) -> str:
        if (part := self.type) is None:
            return "Click a tile or an object, to see why it is solid or not, and to change that."
        use, why, _ = self._level().rulings[part]
        verb = "" if use == "hurts" else "is "
        return f"The {part.title} {verb}{USES[use]}: {why}."

    def choices_with(self, use: Use) -> LevelOptions:
        level, selector = self._level(), self.selector
        if level.parts is None or selector is None:
            raise InputError("Click a tile or an object first.")
        return choosing(level.parts, level.in_force, selector, use)

    def shapes(self, view: Box, theme: Theme) -> Iterator[Shape]:
        """Every part in the colour of its use, and outlines round all like the one meant."""
        level, selector = self._level(), self.selector
        if (parts := level.parts) is None:
            return
        colours = {"walls": theme.left, "one_way": theme.normal, "hurts": theme.failure}
        for use, colour in colours.items():
            own = {part for part, ruling in level.rulings.items() if ruling.use == use}
            boxes = itertools.islice(parts.boxes_of(own, view), 4 * _MOST_OUTLINED)
            yield Blocks(list(boxes), colour.faded(0.3))
            yield Key(use.replace("_", "-"), "square", colour)
        # With no art, nothing else would show that these are there.
        unseen = (s for s in parts.types if s.form not in ("tile", "cell") and not s.is_blank)
        free = {part for part in unseen if level.rulings[part].use == "free"}
        for box in itertools.islice(parts.boxes_of(free, view), _MOST_OUTLINED):
            yield outline(box, theme.muted, 1)
        yield Key("free", "square", theme.muted, hollow=True)
        if selector:
            alike = {part for part in parts.types if matches(selector, part)}
            for box in itertools.islice(parts.boxes_of(alike, view), _MOST_OUTLINED):
                yield outline(box, theme.warning, 1.3)
            yield Key(selector[:60], "square", theme.warning, hollow=True)
