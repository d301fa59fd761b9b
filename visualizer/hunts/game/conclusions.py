"""What was worked out about a game, in words for the user to check."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from visualizer.core.text import first_few, number, pair
from visualizer.guests.game_protocol import Sort
from visualizer.guests.inputs import in_words
from visualizer.hunts.game.casting import Understanding
from visualizer.runs.game.controls import Controls
from visualizer.runs.game.evidence import Role
from visualizer.solids.sides import SIDES

_TITLES = {
    "solid": "Solid",
    "moving": "Solid and moving",
    "one-way": "Seen to stop it only from above",
    "ragged": "Solid but not shaped like its box, so that only throws are judged",
    "sloped": "Slopes, whose surface we cannot see and do not judge",
    "prop": "Not seen to stop it",
}


def conclusions_of(understanding: Understanding) -> list[str]:
    if understanding.doubt:
        return []
    roles, watched, player = understanding.roles, understanding.watched, understanding.player
    firm = (sort for sort, role in roles.known.items() if role != "prop")
    by_mask = ", by its mask" * any(sort.sources in roles.masked for sort in firm)
    size = f"{number(player.width)}x{number(player.height)}"
    said = [f"The player is {watched.player}, {size}{by_mask}.", _steering(understanding.controls)]
    if any(held.keys or held.mouse for held in understanding.opening):
        said.append(f"To get into the game: {', '.join(in_words(understanding.opening))}.")
    said += _things(understanding)
    if understanding.scrolls:
        said.append(f"It scrolls by moving {watched.anchor}, so places are measured from those.")
    if any(inset := roles.inset):
        said.append(f"It always rests {pair(inset)} px inside solids, which is taken to be meant.")
    return said


def _steering(controls: Controls) -> str:
    keys = [controls.directions[side] for side in SIDES if side in controls.directions]
    actions = ", ".join(controls.actions)
    steered = f"It is steered with {', '.join(keys)}"
    if not keys:
        return f"It goes along by itself, and is moved with {actions}."
    if controls.turns:
        steered = f"It is turned with {', '.join(keys[:2])} and driven with {', '.join(keys[2:])}"
    return steered + f", and also moved with {actions}" * bool(actions) + "."


def _things(understanding: Understanding) -> Iterator[str]:
    roles, kinds = understanding.roles, defaultdict[str, Counter[str]](Counter)
    sizes = Counter(source for thing in understanding.level for source in thing.sort.sources)
    amounts = Counter((thing.sort, roles.is_moving(thing)) for thing in understanding.level)
    for sort, role in roles.known.items():
        place = min(sort.sources, key=sizes.__getitem__)
        name = " in ".join(filter(None, (sort.class_name, place)))
        # Boxes that are made afresh for each test cannot be counted.
        is_listed = place in understanding.watched.solids
        if role != "prop" or (
            is_listed
            and (sort.class_name or (place in understanding.inventory.groups and "[" not in place))
        ):
            ways = [each for each in (False, True) if amounts[sort, each]] or [roles.may_move(sort)]
            for is_moving in ways:
                kinds[_title(sort, role, is_moving)][name] += amounts[sort, is_moving] * is_listed
    for title, words in _TITLES.items():
        if named := [
            f"{name} ({n:,})" if n > 1 else name for name, n in kinds[title].most_common()
        ]:
            yield f"{words}: {first_few(named, 6)}."


def _title(sort: Sort, role: Role, is_moving: bool) -> str:
    if sort.is_sloped:
        return "sloped"
    if role != "prop" and sort.is_ragged:
        return "ragged"
    return "moving" if role == "solid" and is_moving else role
