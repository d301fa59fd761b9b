"""The words for what was guessed of a level, and for what else came close."""

from collections.abc import Iterable, Mapping

from visualizer.core.text import first_few
from visualizer.formats.levels.selectors import covering
from visualizer.scenes.model.parts import LevelGuess, Parts, PartType, Ruling

_TITLES = {"walls": "solid", "one_way": "one-way", "hurts": "hurting", "free": "free"}
_MOST_CLOSE_CHOICES, _MOST_NAMED, _MOST_SORTS = 3, 5, 50


def describe_guess(rulings: Mapping[PartType, Ruling]) -> str:
    told = []
    for use in ("walls", "one_way", "hurts"):
        sorts = [sort for sort, ruling in rulings.items() if ruling.use == use]
        layers = dict.fromkeys(sort.layer for sort in sorts if sort.form != "symbol")
        mixed = {sort.layer for sort, ruling in rulings.items() if ruling.use != use}
        names = [_part_of(layer, sorts) if layer in mixed else layer for layer in layers]
        listed = first_few(names, 6) or first_few([_symbol(sort) for sort in sorts], 12)
        if listed or use == "walls":
            told.append(f"{_TITLES[use]}: {listed or 'nothing'}")
    return f"Guessed to be {'; '.join(told)}."


def _symbol(sort: PartType) -> str:
    return f"'{sort.name}'" if sort.id is None else sort.name


def _part_of(layer: str, sorts: Iterable[PartType]) -> str:
    def name_of(sort: PartType) -> str:
        plain = "tiles" if sort.form == "tile" else "shapes"
        number = plain if sort.id is None else f"{sort.form} {sort.id}"
        return sort.label or number

    names = list(dict.fromkeys(name_of(sort) for sort in sorts if sort.layer == layer))
    return f"{' and '.join(names)} in {layer}" if len(names) <= 2 else f"part of {layer}"


def describe_close_choices(
    guess: LevelGuess, rulings: Mapping[PartType, Ruling], parts: Parts
) -> tuple[str, ...]:
    """Each is named by selectors, so that the user can take it. What they chose is not in doubt."""
    told = list[str]()
    settled = {sort for sort, ruling in rulings.items() if ruling.is_chosen}
    for sorts, use, why in guess.close_choices:
        own = [s for s in sorts if s in rulings and s not in settled and rulings[s].use != use]
        if own and len(told) < _MOST_CLOSE_CHOICES:
            allowed = {*own, *(sort for sort, ruling in rulings.items() if ruling.use == use)}
            found = covering(own[:_MOST_SORTS], allowed, parts)
            named = " or ".join(found[:_MOST_NAMED] + ["another"] * (len(found) > _MOST_NAMED))
            told.append(f"A close choice: {named} could be {_TITLES[use]}, since {why}.")
        settled.update(own)
    return tuple(told)
