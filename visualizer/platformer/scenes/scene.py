"""A scene as its file describes it: everything needed to replay a run."""

import enum
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, choose
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.settings import a_flag, a_number, a_vector, a_whole, a_word, setting
from visualizer.core.tables import Table, to_vector
from visualizer.platformer.scenes.art import Art
from visualizer.platformer.scenes.ground import Terrain
from visualizer.platformer.scenes.level import Level
from visualizer.platformer.scenes.outlines import Outline
from visualizer.platformer.scenes.route import Tour
from visualizer.platformer.scenes.rules import (
    DEFAULT_RULES,
    RULE_SETS,
    Rules,
    RuleValue,
    check_rule,
)
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.referee.solids import Solid
from visualizer.referee.spatial_hash import SpatialHash
from visualizer.usercode.function import Function

_SCAN_UP_TO = 3
_DISTRICT_PX = 96
_MOST_DISTRICTS = 50_000
_SHARE = limits.Range(0, 1)


class MapIndex:
    """Which of a scene's tilemaps a box can meet, without looking at each."""

    def __init__(self, tilemaps: Sequence[Tilemap]) -> None:
        self.all = range(len(tilemaps))
        self.moving = [i for i in self.all if tilemaps[i].route or any(tilemaps[i].velocity)]
        self.offsets = [tilemap.offset for tilemap in tilemaps]
        self.has_attributes = any(t.attributes for m in tilemaps for t in m.legend.values())
        still = sorted({*self.all} - {*self.moving})
        self._grid = SpatialHash([tilemap.bounds(tilemap.offset) for tilemap in tilemaps], still)
        self._by_district: dict[tuple[float, float], list[int]] = {}

    def near(self, box: Box) -> Sequence[int]:
        """In list order. It may name some that the box does not meet."""
        if len(self.all) <= _SCAN_UP_TO:
            return self.all
        if box[2] > _DISTRICT_PX or box[3] > _DISTRICT_PX:
            return self._touching(box.grown(1))
        # Every tick asks about the same places, many times over.
        district = box[0] // _DISTRICT_PX, box[1] // _DISTRICT_PX
        if (found := self._by_district.get(district)) is None:
            if len(self._by_district) > _MOST_DISTRICTS:
                self._by_district.clear()
            area = Box(*(part * _DISTRICT_PX for part in (*district, 2, 2)))
            found = self._by_district[district] = self._touching(area.grown(1))
        return found

    def _touching(self, area: Box) -> list[int]:
        return sorted([*self._grid.touching(area), *self.moving])


class Group(NamedTuple):
    summary: str
    meets_solids: bool = False
    is_obstacle: bool = False
    meets_pairs: bool = False


GROUPS = {
    "moving": Group("Meets everything: players and enemies", meets_solids=True, meets_pairs=True),
    "moving-only-static": Group("Stopped by solids, but passes other movers", meets_solids=True),
    "moving-static": Group("A mover that is also an obstacle: rocks", True, True, True),
    "static": Group("An obstacle that nothing stops: blocks and platforms", is_obstacle=True),
    "touchable": Group("Reported when touched, and blocks nothing: coins"),
    "disabled": Group("Takes no part in collision"),
}
RESPONSES = {
    "continue": "Gives way: is pushed out of the other body",
    "force-move": "Holds its course, and the other body gives way",
    "abort-move": "Calls the contact off: nobody is pushed or blocked",
}
ROLES = {
    "none": "Does nothing to a player",
    "coin": "A player collects it",
    "hazard": "Hurts a player",
    "enemy": "Hurts a player, unless landed on",
    "goal": "A player wins by reaching it",
}


class Keys(enum.IntFlag):
    LEFT = 1
    RIGHT = 2
    JUMP = 4
    """Up, in a game seen from above."""
    DOWN = 8


def _some_wishes(table: Table, name: str) -> tuple[Vec, ...]:
    return tuple(to_vector(f"each of {name}", each, limits.SPEED) for each in table.items(name))


def _an_outline(table: Table, name: str) -> tuple[Vec, ...]:
    points = tuple(to_vector(f"each of {name}", each, _SHARE) for each in table.items(name))
    if len(points) < 2:
        raise InputError(f"{name} needs at least two points")
    return points


def _a_state(table: Table, name: str) -> str:
    text = table.text(name, "")
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(text), dict):
            return text
    raise InputError(f"{name} must be a JSON object, as text")


@dataclass(frozen=True)
class Body:
    name: str
    box: Box
    group: str = setting("moving", a_word(GROUPS))
    velocity: Vec = setting(ZERO, a_vector(limits.SPEED))
    behaviour: str = "constant"
    response: str = setting("continue", a_word(RESPONSES))
    role: str = setting("none", a_word(ROLES))
    route: Tour | None = None
    speed: float = setting(3.6, a_number(limits.PACE))
    """A player's top running speed."""
    jump: float = setting(7.6, a_number(limits.PACE))
    """A player's upward speed on jumping."""
    wishes: tuple[Vec, ...] = setting((), _some_wishes)
    """For its first ticks, in place of its velocity."""
    state: str = setting("", _a_state)
    """What the user's function has kept for it so far."""
    outline: tuple[Vec, ...] = setting((), _an_outline)
    """Of a touchable that does not fill its box: a polygon, in shares of the box."""

    def outline_in(self, box: Box) -> Outline | None:
        if not self.outline or self.group != "touchable":
            return None
        points = (box.origin + Vec(x * box.width, y * box.height) for x, y in self.outline)
        return Outline(tuple(points))


@dataclass(frozen=True, eq=False)
class Scene:
    """Tilemaps, bodies, rules and scripted input."""

    bodies: tuple[Body, ...] = ()
    tilemaps: tuple[Tilemap, ...] = ()
    rule_set: str = setting(DEFAULT_RULES, a_word(RULE_SETS), "rules")
    overrides: Mapping[str, RuleValue] = field(default_factory=dict)
    gravity: float = setting(0.25, a_number(limits.GRAVITY))
    keys: bytes = b""
    """The Keys held in each tick, from tick 1."""
    ticks: int = setting(120, a_whole(limits.TICKS))
    """How long a run the window prepares."""
    about: str = ""
    cure: Mapping[str, RuleValue] = field(default_factory=dict)
    """Changes of rule that remove the fault which the scene is there to show."""
    terrains: tuple[Terrain, ...] = ()
    art: Art | None = None
    level: Level = field(default_factory=Level)
    notes: tuple[str, ...] = ()
    """What was left out of a level, or approximated."""
    top_down: bool = setting(False, a_flag)
    """Seen from above: nothing falls, and a player walks in eight directions."""
    move: Function | None = None
    """The user's resolver. Only their own choice puts one here; no scene file does."""
    found_with: str = ""
    """Of a find: the FILE:FUNCTION that was hunted. It is shown, and is not run."""

    @cached_property
    def rules(self) -> Rules:
        rules = RULE_SETS[self.rule_set].rules
        if self.move:
            # The cap is SuperTux's, and would hide how the function copes with speed.
            rules = replace(rules, speed_cap=limits.SPEED.high, obstacles_at_destination=True)
        return rules.changed(self.overrides)

    @property
    def resolver_title(self) -> str:
        return self.move.title if self.move else self.rule_set

    @cached_property
    def bounds(self) -> Box:
        return self.extent_with(self.bodies) or Box(0, 0, 320, 192)

    def extent_with(self, bodies: Iterable[Body]) -> Box | None:
        """Of the level, its ground and these bodies, if there is any of them."""
        boxes = [tilemap.bounds(tilemap.offset) for tilemap in self.tilemaps]
        boxes += [terrain.bounds for terrain in self.terrains]
        boxes += filter(None, [*(body.box for body in bodies), self.level.extent])
        return Box.covering(boxes) if boxes else None

    @cached_property
    def maps(self) -> MapIndex:
        return MapIndex(self.tilemaps)

    @cached_property
    def has_ground(self) -> bool:
        return bool(self.tilemaps or self.terrains) or any(b.group == "static" for b in self.bodies)

    @cached_property
    def has_player(self) -> bool:
        return any(body.behaviour == "player" for body in self.bodies)

    def with_bodies(self, bodies: tuple[Body, ...]) -> "Scene":
        """Quicker than `replace`, as what was worked out from the rules and tilemaps is kept."""
        scene = replace(self, bodies=bodies)
        vars(scene).update(rules=self.rules, maps=self.maps)
        return scene

    @cached_property
    def solid_count(self) -> int:
        """A mask counts as one. A mover that is also an obstacle counts if another can meet it."""
        groups = [GROUPS[body.group] for body in self.bodies]
        has_company = sum(group.meets_solids for group in groups) > 1
        objects = sum(g.is_obstacle and (has_company or not g.meets_solids) for g in groups)
        cells = sum(int(tilemap.solid_cells().sum()) for tilemap in self.tilemaps)
        return objects + cells + sum(bool(terrain.mask.solid_pixels) for terrain in self.terrains)

    def index_of(self, name: str | None) -> int | None:
        return next((index for index, body in enumerate(self.bodies) if body.name == name), None)

    def terrain_of(self, solid: Solid) -> Terrain | None:
        return self.terrains[solid.owner.index] if solid.owner.kind == "mask" else None

    def name_of(self, solid: Solid) -> str:
        column, row = solid.cell
        if solid.tile is None:
            return self.bodies[solid.owner.index].name
        if terrain := self.terrain_of(solid):
            image = f" of {terrain.path.name}" if len(self.terrains) > 1 else ""
            return f"pixel ({column},{row}){image}"
        layer = f" of map {solid.owner.index + 1}" if len(self.tilemaps) > 1 else ""
        return f"{'slope' if solid.tile.slope else 'tile'} ({column},{row}){layer}"

    def keys_in(self, tick: int) -> int:
        return self.keys[tick - 1] if tick <= len(self.keys) else 0


def how_they_meet(mover: str, other: str, rules: Rules) -> list[str]:
    """What a body of one group does on meeting a body of another."""
    own, theirs = GROUPS[mover], GROUPS[other]
    ways = {
        "is blocked by": theirs.is_obstacle,
        "pushes": own.meets_pairs and theirs.meets_pairs,
        "touches": other == "touchable" and (own.meets_pairs or rules.only_static_touches),
    }
    return [way for way, holds in ways.items() if holds and own.meets_solids]


def with_rules(scene: Scene, rules: str | None, overrides: Mapping[str, RuleValue] | None) -> Scene:
    """The scene under another rule set, or with more rules changed. Its own changes stay."""
    changes = dict(check_rule(name, value) for name, value in (overrides or {}).items())
    rule_set = scene.rule_set if rules is None else choose("rule set", rules, RULE_SETS)
    # Whoever asks for a rule set knows that a find is not running under its function.
    overrides, found_with = {**scene.overrides, **changes}, "" if rules else scene.found_with
    return replace(scene, rule_set=rule_set, overrides=overrides, found_with=found_with)
