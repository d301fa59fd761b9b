"""Going through the values that a watched call logged, to see what each was made from."""

import operator
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

import msgspec

from visualizer.referee.flow import Flow
from visualizer.usercode.agents.python.ledger import (
    Ledger,
    inferred,
    is_number,
    marked,
    skipped_write,
    source_of,
    terms_after,
    terms_of,
)
from visualizer.usercode.protocol import CallMove
from visualizer.usercode.scripts.sites import (
    CallSite,
    EnterSite,
    FieldKey,
    OperationSite,
    ReadSite,
    ReturnSite,
    Site,
    SkipSite,
    Slot,
    Statement,
    StoreSite,
    TableSite,
    TestSite,
)

Address = str | tuple[int, FieldKey]
_PAIRS: tuple[tuple[FieldKey, FieldKey], ...] = (("x", "y"), (0, 1), (1, 2))


class FlowBuilder:
    """A table is logged as a list that holds its number. Those of the inputs come first."""

    def __init__(self, call: CallMove) -> None:
        self._ledger, self._memory = Ledger(), dict[Address, Any]()
        self._by_key: dict[tuple[FieldKey, float], Any] = {}
        """For a field that got its number in a way that we did not see, such as a copy."""
        self._results: dict[Site, list[Any]] = {}
        self._arguments: list[Any] = [[0], [1]]
        self._returned: list[Any] = []
        self._compared: list[Any] = []
        self._begun: dict[Statement, tuple[int | None, int]] = {}
        """Each line's last step, and how many numbers had been compared by then."""
        self._user: Statement | None = None
        inputs = [("start", call.box), ("wish", call.step), *(("solid", s) for s in call.solids)]
        for table, (origin, numbers) in enumerate(inputs):
            for key, number in zip("xy", self._ledger.given(origin, numbers), strict=False):
                self._remember((table, key), number)

    def begin(self, line: Statement, step: int | None) -> None:
        self._begun[line] = step, len(self._compared)

    def note(self, site: Site, values: list[Any]) -> None:
        self._user = self._user if site.line.is_implicit else site.line
        if isinstance(site, EnterSite):
            self._enter(site, values)
            return
        parts = [self._results.pop(part, []) if part else [] for part in site.parts]
        match site:
            case StoreSite():
                self._store(site, values, parts)
            case TestSite():
                self._test(site, bool(values[0]), parts)
            case _:
                self._keep(site, self._result(site, values, parts))

    def flow(self, values: list[Any]) -> Flow | None:
        """`values` are those that the call returned."""
        ends = self._pair_in(self._returned if self._returned == values else values)
        if not ends:
            return None
        return msgspec.convert(self._ledger.flow(list(map(source_of, ends)), [None, None]), Flow)

    def _keep(self, site: Site, result: list[Any]) -> None:
        if site.call and (isinstance(site, OperationSite) or site.chooses):
            result = [self._write(site, each) for each in result]
        self._results[site] = result
        if site.is_compared and terms_of(result[0] if result else None):
            self._compared.append(result[0])
        if site.call:
            given = [self._results.get(part, []) if part else [] for part in site.call.parts]
            self._arguments, self._returned = _spread(given), []

    def _result(self, site: Site, values: list[Any], parts: list[list[Any]]) -> list[Any]:
        value, operands = values[0] if values else None, _spread(parts)
        match site:
            case ReadSite():
                address, value = next(_addresses([site.slot], values))
                return [self._recall(address, site.slot.key, value)]
            case TableSite():
                for key, part in zip(site.keys, operands, strict=False):
                    if key is not None and isinstance(value, list) and is_number(part):
                        self._remember((value[0], key), self._write(site, part))
                return values
            case ReturnSite():
                self._returned = [self._write(site, each) for each in _matched(values, operands)]
                return self._returned
            case SkipSite():
                return self._skipped(site, operands)
            case CallSite() if self._returned and self._returned == values:
                return self._returned
            case OperationSite():
                return [_worked_out(site.operator, operands, value)]
        sources = [each for each in operands if terms_of(each)]
        terms = inferred(values[0], sources) if is_number(value) else {}
        return [marked(value, terms), *values[1:]] if terms else values

    def _enter(self, site: EnterSite, values: list[Any]) -> None:
        for slot, at, value in zip(site.slots, site.positions, values, strict=False):
            # A method may be given its `self` in one place and not name it in the other.
            near = (i for i in (at, at - 1, at + 1) if 0 <= i < len(self._arguments))
            given = (self._part_of(self._arguments[i], slot.key) for i in near)
            self._memory[slot.variable] = next((n for n in given if n == value), value)

    def _store(self, site: StoreSite, values: list[Any], parts: list[list[Any]]) -> None:
        operands, stored = _spread(parts), []
        for at, (address, value) in enumerate(_addresses(site.slots, values)):
            key, old = site.slots[at].key, None if site.is_new else self._memory.get(address)
            if site.operator:
                new = _worked_out(site.operator, [*operands, 1][:2], value)
            else:
                sources = operands[at:] if key is None else operands
                (new,) = _matched([value], [self._part_of(each, key) for each in sources])
                if not terms_of(new) and key is not None and is_number(value):
                    new = self._by_key.get((key, value), new)
            stored.append((address, self._write(site, new, old)))
            if site.parts and isinstance(site.parts[-1], TableSite | CallSite) and old != new:
                self._replace_pair(site, new, old)
        for address, new in stored:
            self._remember(address, new)

    def _replace_pair(self, site: Site, new: Any, old: Any) -> None:
        """As in `position = position + step`, which makes a new table."""
        if isinstance(new, list) and isinstance(old, list):
            for key in next((k for k in _PAIRS if all((old[0], e) in self._memory for e in k)), ()):
                if (part := self._part_of(new, key)) is not None:
                    self._remember((new[0], key), self._write(site, part, self._part_of(old, key)))

    def _skipped(self, site: SkipSite, operands: list[Any]) -> list[Any]:
        if site.is_a_return:
            pair = enumerate(self._pair_in(operands))
            return [skipped_write(site.number, new, None, axis) for axis, new in pair]
        now, new = [*operands, None][:2]
        if not (terms_of(now) and is_number(new)) or (site.operator.endswith("div") and not new):
            return []
        if site.operator:
            new = _worked_out(site.operator, operands, getattr(operator, site.operator)(now, new))
        return [skipped_write(site.number, new, now, None)] if new != now else []

    def _test(self, site: TestSite, outcome: bool, parts: list[list[Any]]) -> None:
        pairs = zip(site.parts, parts, strict=True)
        unrun = (part for s, part in pairs if isinstance(s, SkipSite) and s.outcome == outcome)
        if (skipped := list(chain.from_iterable(unrun))) and site.line in self._begun:
            compared = self._compared[self._begun[site.line][1] :]
            self._ledger.test(self._place(site), skipped, compared)

    def _write(self, site: Site, value: Any, old: Any = None) -> Any:
        if not is_number(value):
            return value
        manner = {"is_conditional": site.line.is_conditional, "chooses": site.chooses}
        old = old if is_number(old) else None
        return self._ledger.write(self._place(site) | manner, value, old)

    def _place(self, site: Site) -> dict[str, Any]:
        line = self._user or site.line
        return {"file": line.file, "line": line.number, "step": self._begun.get(line, [None])[0]}

    def _remember(self, address: Address, value: Any) -> None:
        self._memory[address] = value
        if not isinstance(address, str) and terms_of(value):
            self._by_key[address[1], value] = value

    def _recall(self, address: Address, key: FieldKey | None, value: Any) -> Any:
        known = self._memory.get(address)
        if known != value or not terms_of(known):
            key = key if isinstance(address, str) else address[1]
            is_sought = known != value and key is not None and is_number(value)
            known = self._by_key.get((key or 0, value), value) if is_sought else value
            self._memory[address] = known
        return known

    def _part_of(self, value: Any, key: FieldKey | None) -> Any:
        if key is None:
            return value
        return self._memory.get((value[0], key)) if isinstance(value, list) else None

    def _pair_in(self, values: Sequence[Any]) -> list[Any]:
        pairs = [list(values[:2])]
        pairs += ([self._part_of(values[0], key) for key in keys] for keys in _PAIRS if values)
        return next((p for p in pairs if len(p) == 2 and all(map(is_number, p))), [])


def _spread(parts: list[list[Any]]) -> list[Any]:
    """In Lua, only the last of a list of expressions gives all its values."""
    return [(part or [None])[0] for part in parts[:-1]] + (parts[-1] or [None] if parts else [])


def _matched(values: list[Any], sources: list[Any]) -> list[Any]:
    pairs = zip_longest(values, sources[: len(values)])
    return [source if source == value else value for value, source in pairs]


def _addresses(slots: Sequence[Slot], values: list[Any]) -> Iterator[tuple[Address, Any]]:
    logged = iter(values)
    for slot in slots:
        value = next(logged, None)
        if not slot.is_a_field:
            yield slot.variable, value
            continue
        table, key = next(logged, None), next(logged, None)
        is_known = isinstance(table, list) and isinstance(key, str | int | float)
        yield (table[0], key) if is_known else "", value  # type: ignore[index, misc]


def _worked_out(name: str, operands: list[Any], value: Any) -> Any:
    name, operands = ("mul", [*operands, -1]) if name == "neg" else (name, operands)
    if len(operands) != 2 or not all(map(is_number, (*operands, value))):
        return value
    if name.endswith("div") and not operands[1]:
        return value
    return marked(value, terms_after(name, operands[0], operands[1], value))
