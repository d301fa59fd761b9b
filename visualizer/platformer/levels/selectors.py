"""Selectors, such as `layer:Ground+property:collides`: the user's way to say what is what."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache, lru_cache

from visualizer.core.errors import InputError, choose
from visualizer.core.text import first_few
from visualizer.platformer.levels.meanings import is_true, plain
from visualizer.platformer.scenes.level import Parts, PartType

KINDS = ("layer", "class", "name", "property", "id", "value")
_JOIN = re.compile(rf"\s*\+\s*(?=(?:{'|'.join(KINDS)})\s*:)", re.IGNORECASE)
_IDS = re.compile(r"(\d{1,10})(?:\s*-\s*(\d{1,10}))?", re.ASCII)
_MOST_LISTED = 24


@lru_cache(maxsize=1024)
def _terms(selector: str) -> tuple[tuple[str, str], ...]:
    terms = []
    for term in _JOIN.split(selector.strip()):
        kind, colon, text = (part.strip() for part in term.partition(":"))
        if not colon or not text:
            raise InputError(
                f"'{term}' is no selector. Write KIND:WHAT, as in layer:Ground, where KIND is "
                f"one of {', '.join(KINDS)}"
            )
        kind = choose("kind of selector", kind, KINDS)
        if kind == "id" and not _IDS.fullmatch(text):
            raise InputError(f"write an id as id:7 or id:7-12, not '{term}'")
        terms.append((kind, text))
    return tuple(terms)


def checked_selector(selector: str) -> str:
    _terms(selector)
    return selector.strip()


def matches(selector: str, part: PartType) -> bool:
    terms = _terms(selector)
    if part.is_blank and not any(kind in ("id", "name", "value") for kind, _ in terms):
        return False
    return all(_holds(kind, text, part) for kind, text in terms)


def is_in_layer(layer: str, name: str) -> bool:
    """A layer's own name, a group's, or the two together as in `level/ground`."""
    return f"/{name.casefold()}/" in f"/{layer.casefold()}/"


def _holds(kind: str, text: str, part: PartType) -> bool:
    match kind:
        case "layer":
            return is_in_layer(part.layer, text)
        case "class":
            return text.casefold() in map(str.casefold, part.classes)
        case "name" | "value" if part.form == "symbol":
            return text == part.name
        case "name" | "value":
            its_kind = "value" if part.form == "cell" else "name"
            return kind == its_kind and text.casefold() == part.name.casefold()
        case "id":
            ends = [int(end) for end in text.split("-")]
            return part.id is not None and min(ends) <= part.id <= max(ends)
    key, equals, wanted = text.partition("=")
    said = part.properties.get(plain(key), part.layer_properties.get(plain(key)))
    if said is None:
        return False
    return _is_same(said, wanted.strip().lower()) if equals else is_true(said)


def _is_same(said: str, wanted: str) -> bool:
    with suppress(ValueError):
        return float(said) == float(wanted)
    return said == wanted


def finds_anything(selector: str, parts: Parts) -> bool:
    """A layer that is there but empty counts."""
    (kind, text), *more = _terms(selector)
    if kind == "layer" and not more:
        return any(is_in_layer(layer, text) for layer in parts.layer_names)
    return any(matches(selector, part) for part in parts.types)


def selectors_like(part: PartType) -> list[str]:
    """Those that take in this type, the most natural first."""
    if part.form == "symbol":
        named = f"name:{part.name}" if part.id is None else f"id:{part.id}"
        return [own for own in (named, f"layer:{part.layer}") if _is_sound(own, part)]
    layer, named = f"layer:{part.layer}", "value" if part.form == "cell" else "name"
    own = [f"class:{name}" for name in part.classes] + [f"{named}:{part.name}"] * bool(part.name)
    said = [f"property:{key}" for key, value in part.properties.items() if value == "true"]
    by_id = [f"{layer}+id:{part.id}"] * (part.id is not None)
    offered = [*own, *said, *by_id, layer, *(f"{layer}+{each}" for each in (*own, *said))]
    return [selector for selector in offered if _is_sound(selector, part)]


def _is_sound(selector: str, part: PartType) -> bool:
    """A name may itself look like a selector, or be blank."""
    with suppress(InputError):
        return matches(selector, part)
    return False


def what_there_is(parts: Parts) -> str:
    types = parts.types
    ids = [part.id for part in types if part.id is not None]
    found = {
        "layers": parts.layer_names,
        "classes": [name for part in types for name in part.classes],
        "names": [part.name for part in types if part.form != "cell" and part.name != str(part.id)],
        "values": [part.name for part in types if part.form == "cell"],
        "properties": [key for part in types for key in (*part.properties, *part.layer_properties)],
        "ids": [f"{min(ids)}-{max(ids)}"] if ids else [],
    }
    lists = {title: list(dict.fromkeys(filter(None, names))) for title, names in found.items()}
    return "; ".join(
        f"{title} {first_few(names, _MOST_LISTED)}" for title, names in lists.items() if names
    )


def covering(
    wanted: Collection[PartType], allowed: Collection[PartType], parts: Parts
) -> list[str]:
    """Few selectors that take in all the wanted types, and if they can, only allowed ones."""
    others, left, chosen = [part for part in parts.types if part not in allowed], list(wanted), []
    is_safe = cache(lambda selector: not any(matches(selector, other) for other in others))
    while left:
        part = left[0]
        # A game's other text levels may hold other symbols, which their one layer would take in.
        whole = "" if parts.is_text else f"layer:{part.layer}"
        offered = sorted(selectors_like(part), key=lambda selector: selector != whole)
        chosen += [next(filter(is_safe, offered), offered[-1])] if offered else []
        left = [other for other in left[1:] if not (offered and matches(chosen[-1], other))]
    return chosen
