"""Rule sets: the switches and numbers in which collision pipelines differ."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from visualizer.core.errors import blame, choose
from visualizer.core.limits import Range
from visualizer.core.settings import a_flag, a_number, a_word, checked, setting
from visualizer.core.tables import Table
from visualizer.core.text import number, parse_number

RuleValue = bool | float | str


class RuleSpec(NamedTuple):
    summary: str
    allowed: Range | tuple[str, ...] | None
    """None for a switch that is on or off."""


def _switch(default: bool, summary: str) -> bool:
    return setting(default, a_flag, summary=summary)


def _distance(default: float, summary: str, least: float = 0, most: float = 1e6) -> float:
    return setting(default, a_number(Range(least, most)), summary=summary)


def _choice(words: tuple[str, ...], summary: str) -> str:
    """The first is the default."""
    return setting(words[0], a_word(words), summary=summary)


@dataclass(frozen=True)
class Rules:
    """The defaults are SuperTux's of March 2010."""

    resolver: str = _choice(
        ("limits", "each-in-turn"),
        "Gather constraints from all obstacles and then move, or push out of each in turn",
    )
    first_axis: str = _choice(("vertical", "horizontal"), "Which constraints come first")
    first_pass_one_axis: bool = _switch(
        False, "The first pass tests rectangles against the box moved along its own axis only"
    )
    light_touch: float = _distance(7.0, "An overlap under this is nudged aside, with no hit")
    crush_tolerance: float = _distance(7.0, "A gap may be this much too small")
    pressure: bool = _switch(False, "A squeezed box stays put and builds up pressure")
    crush_pressure: float = _distance(16.0, "With pressure, more than this crushes")
    repair: bool = _switch(
        False, "Afterwards, move to the nearest clear place; crush only if there is none"
    )
    speed_cap: float = _distance(16.0, "The longest step in one tick", least=0.001)
    cap_every_direction: bool = _switch(False, "The cap also holds for steps up and to the left")
    epsilon: float = _distance(0.002, "The gap left between a box and what stopped it", most=16)
    grow_obstacles: bool = _switch(False, "Obstacles are larger by epsilon all round")
    obstacles_at_destination: bool = _switch(
        False, "Objects block where they go, not where they stood"
    )
    sort_by_entry: bool = _switch(
        False, "Objects are tested in the order the move would reach them"
    )
    carry: str = _choice(("same-tick", "next-tick"), "When ground carries a rider")
    carry_per_tile: bool = _switch(True, "A moving tilemap carries once for each tile that is hit")
    slope_push: float = _distance(0.2, "A slope pushes this much more than the depth")
    slope_margin: float = _distance(3.0, "With the corner this far off, a slope acts as a block")
    slope_side_hits: bool = _switch(False, "A slope reports a side as well as top or bottom")
    one_way_slack: float = _distance(7.0, "A one-way face still blocks a box this far past it")
    one_way_forgiving: bool = _switch(
        False, "One-way faces also block a box that retreats by epsilon"
    )
    one_way_attributes: bool = _switch(
        True, "A one-way tile gives attributes even when passed through"
    )
    ice_reach: float = _distance(7.0, "Ice is felt this far below a box")
    only_static_touches: bool = _switch(False, "Moving-only-static bodies meet touchables")

    def changed(self, changes: Mapping[str, RuleValue]) -> "Rules":
        values: dict[str, Any] = dict(check_rule(name, value) for name, value in changes.items())
        return replace(self, **values)


RULE_SPECS = {
    rule.name: RuleSpec(rule.metadata["summary"], getattr(rule.metadata["read"], "allowed", None))
    for rule in fields(Rules)
}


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
    name, text = choose("rule", name.replace("-", "_"), RULE_SPECS), str(value)
    allowed = RULE_SPECS[name].allowed
    typed: object = parse_number(text) if isinstance(allowed, Range) else text
    if allowed is None:
        typed = _SWITCH_WORDS.get(text.lower(), text)
    return name, checked(Rules, {name: typed})[name]


def describe_changes(changes: Mapping[str, RuleValue]) -> str:
    return ", ".join(
        f"{name} = {number(value, 4) if isinstance(value, float) else str(value).lower()}"
        for name, value in changes.items()
    )


def rule_changes(table: Table, name: str) -> tuple[tuple[str, RuleValue], ...]:
    with blame(name):
        return tuple(dict(check_rule(*rule) for rule in table.mapping(name).items()).items())
