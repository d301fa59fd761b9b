"""A scene as its file describes it: everything needed to replay a run."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import choose
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.model.level import Art, Level
from visualizer.scenes.model.map_index import MapIndex
from visualizer.scenes.model.route import Route
from visualizer.scenes.model.rules import DEFAULT_RULES, RULE_SETS, Rules, RuleValue, check_rule
from visualizer.scenes.model.terrain import Terrain
from visualizer.scenes.model.tiles import Tilemap
from visualizer.usercode.loading import UserFunction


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


@dataclass(frozen=True)
class Body:
    name: str
    box: Box
    group: str = "moving"
    velocity: Vec = ZERO
    behaviour: str = "constant"
    response: str = "continue"
    role: str = "none"
    route: Route | None = None
    speed: float = 3.6
    """A player's top running speed."""
    jump: float = 7.6
    """A player's upward speed on jumping."""


@dataclass(frozen=True, eq=False)
class Scene:
    """Tilemaps, bodies, rules and scripted input."""

    bodies: tuple[Body, ...] = ()
    tilemaps: tuple[Tilemap, ...] = ()
    rule_set: str = DEFAULT_RULES
    overrides: Mapping[str, RuleValue] = field(default_factory=dict)
    gravity: float = 0.25
    keys: bytes = b""
    """The Keys held in each tick, from tick 1."""
    ticks: int = 120
    """How long a run the window prepares."""
    about: str = ""
    cure: Mapping[str, RuleValue] = field(default_factory=dict)
    """Changes of rule that remove the fault which the scene is there to show."""
    terrains: tuple[Terrain, ...] = ()
    art: Art | None = None
    level: Level = field(default_factory=Level)
    notes: tuple[str, ...] = ()
    """What was left out of a level, or approximated."""
    top_down: bool = False
    """Seen from above: nothing falls, and a player walks in eight directions."""
    move: UserFunction | None = None
    """The user's resolver. No scene file names one."""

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
        boxes = [tilemap.bounds(tilemap.offset) for tilemap in self.tilemaps]
        boxes += [terrain.bounds for terrain in self.terrains]
        boxes += [body.box for body in self.bodies]
        boxes += filter(None, [self.level.extent])
        return Box.covering(boxes) if boxes else Box(0, 0, 320, 192)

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
    return replace(scene, rule_set=rule_set, overrides={**scene.overrides, **changes})
