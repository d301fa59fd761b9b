"""Facts with the words that will show them, kept apart until they are shown."""

from collections.abc import Mapping

from msgspec import Struct

from visualizer.core.text import number, pair


class Phrase(Struct, frozen=True):
    """Two that have one template say the same thing, of other places and amounts."""

    template: str
    facts: Mapping[str, object]

    def __str__(self) -> str:
        return self.template.format_map({name: _shown(fact) for name, fact in self.facts.items()})


def phrase(template: str, /, **facts: object) -> Phrase:
    """Users' text goes in a fact and never in the template, where a brace would be read."""
    return Phrase(template, facts)


def _shown(fact: object) -> str:
    if isinstance(fact, float):
        return number(fact)
    return pair(fact) if isinstance(fact, tuple) else str(fact)
