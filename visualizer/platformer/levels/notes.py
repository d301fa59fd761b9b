"""What a scene cannot hold of a level, collected so that nothing is dropped silently."""

from collections import Counter, defaultdict

from visualizer.core.text import with_counts

_MOST_NAMED = 40


class Notes:
    def __init__(self) -> None:
        self._sentences: dict[str, None] = {}
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def say(self, sentence: str) -> None:
        self._sentences[sentence] = None

    def count(self, heading: str, thing: str, amount: int = 1) -> None:
        self._counts[heading][thing] += amount

    def leave_out(self, thing: str, amount: int = 1) -> None:
        self.count("Left out", thing, amount)

    def told(self) -> tuple[str, ...]:
        lists = []
        for heading, things in self._counts.items():
            named = with_counts(things)
            more = f" and {len(named) - _MOST_NAMED:,} more" if len(named) > _MOST_NAMED else ""
            lists.append(f"{heading}: {', '.join(named[:_MOST_NAMED])}{more}.")
        return (*self._sentences, *lists)
