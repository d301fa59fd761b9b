"""Rule sets: the switches and numbers in which collision pipelines differ."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, TypeVar

from visualizer.core.errors import InputError, choose
from visualizer.core.limits import Range
from visualizer.core.text import number, parse_number

T = TypeVar("T")
RuleValue = bool | float | str
_DISTANCE = Range(0, 1e6)


class RuleSpec(NamedTuple):
    summary: str
    allowed: Range | tuple[str, ...] | None
    """None for a switch that is on or off."""


def _rule(default: T, summary: str, allowed: Range | tuple[str, ...] | None = None) -> T:
    return field(default=default, metadata={"spec": RuleSpec(summary, allowed)})


@dataclass(frozen=True)
class Rules:
    """The defaults are SuperTux's of March 2010."""

    resolver: str = _rule(
        "limits",
        "Gather constraints from all obstacles and then move, or push out of each in turn",
        ("limits", "each-in-turn"),
    )
    first_axis: str = _rule("vertical", "Which constraints come first", ("vertical", "horizontal"))
    first_pass_one_axis: bool = _rule(
        False, "The first pass tests rectangles against the box moved along its own axis only"
    )
    light_touch: float = _rule(7.0, "An overlap under this is nudged aside, with no hit", _DISTANCE)
    crush_tolerance: float = _rule(7.0, "A gap may be this much too small", _DISTANCE)
    pressure: bool = _rule(False, "A squeezed box stays put and builds up pressure")
    crush_pressure: float = _rule(16.0, "With pressure, more than this crushes", _DISTANCE)
    repair: bool = _rule(
        False, "Afterwards, move to the nearest clear place; crush only if there is none"
    )
    speed_cap: float = _rule(16.0, "The longest step in one tick", Range(0.001, 1e6))
    cap_every_direction: bool = _rule(False, "The cap also holds for steps up and to the left")
    epsilon: float = _rule(0.002, "The gap left between a box and what stopped it", Range(0, 16))
    grow_obstacles: bool = _rule(False, "Obstacles are larger by epsilon all round")
    obstacles_at_destination: bool = _rule(
        False, "Objects block where they go, not where they stood"
    )
    sort_by_entry: bool = _rule(False, "Objects are tested in the order the move would reach them")
    carry: str = _rule("same-tick", "When ground carries a rider", ("same-tick", "next-tick"))
    carry_per_tile: bool = _rule(True, "A moving tilemap carries once for each tile that is hit")
    slope_push: float = _rule(0.2, "A slope pushes this much more than the depth", _DISTANCE)
    slope_margin: float = _rule(
        3.0, "With the corner this far off, a slope acts as a block", _DISTANCE
    )
    slope_side_hits: bool = _rule(False, "A slope reports a side as well as top or bottom")
    one_way_slack: float = _rule(
        7.0, "A one-way face still blocks a box this far past it", _DISTANCE
    )
    one_way_forgiving: bool = _rule(
        False, "One-way faces also block a box that retreats by epsilon"
    )
    one_way_attributes: bool = _rule(
        True, "A one-way tile gives attributes even when passed through"
    )
    ice_reach: float = _rule(7.0, "Ice is felt this far below a box", _DISTANCE)
    only_static_touches: bool = _rule(False, "Moving-only-static bodies meet touchables")

    def changed(self, changes: Mapping[str, RuleValue]) -> "Rules":
        checked: dict[str, Any] = dict(check_rule(name, value) for name, value in changes.items())
        return replace(self, **checked)


RULE_SPECS: dict[str, RuleSpec] = {rule.name: rule.metadata["spec"] for rule in fields(Rules)}


class RuleSet(NamedTuple):
    summary: str
    rules: Rules


_ARTICLE = Rules(
    first_pass_one_axis=True, only_static_touches=True, sort_by_entry=True, cap_every_direction=True
)
DEFAULT_RULES = "article"
RULE_SETS = {
    "article": RuleSet(
        'The pipeline as the page "Collision detection" of SuperTux\'s wiki describes it', _ARTICLE
    ),
    "supertux-2010": RuleSet("The engine of March 2010, quirks included", Rules()),
    "supertux-0.6": RuleSet(
        "The engine of version 0.6.3, quirks included",
        Rules(
            pressure=True,
            cap_every_direction=True,
            grow_obstacles=True,
            obstacles_at_destination=True,
            carry="next-tick",
            slope_side_hits=True,
            one_way_forgiving=True,
            one_way_attributes=False,
        ),
    ),
    "x-first": RuleSet(
        "A common first attempt: the whole move, then sideways first, with no light touch",
        replace(_ARTICLE, first_axis="horizontal", first_pass_one_axis=False, light_touch=0),
    ),
    "shortest-axis": RuleSet(
        "The other first attempt: out of each obstacle in turn, by the shortest way",
        replace(_ARTICLE, resolver="each-in-turn", light_touch=0),
    ),
    "repaired": RuleSet(
        "Ours: it crushes only when there is no room, and leaves no body inside a solid",
        replace(_ARTICLE, repair=True, obstacles_at_destination=True, carry_per_tile=False),
    ),
}

_SWITCH_WORDS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


def check_rule(name: str, value: object) -> tuple[str, RuleValue]:
    """A rule's proper name and value, from a file's value or from typed text."""
    name = choose("rule", name.replace("-", "_"), RULE_SPECS)
    allowed = RULE_SPECS[name].allowed
    if allowed is None:
        if str(value).lower() not in _SWITCH_WORDS:
            raise InputError(f"{name} is true or false, not {value!r}")
        return name, _SWITCH_WORDS[str(value).lower()]
    if isinstance(allowed, Range):
        return name, allowed.check(name, parse_number(str(value)))
    return name, choose(name, str(value), allowed)


def describe_changes(changes: Mapping[str, RuleValue]) -> str:
    return ", ".join(
        f"{name} = {number(value, 4) if isinstance(value, float) else str(value).lower()}"
        for name, value in changes.items()
    )
