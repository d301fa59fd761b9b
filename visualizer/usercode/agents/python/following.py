"""Follows the numbers in the user's code as it runs. `referee/flow.py` describes the result.

Code that `rewriting` has compiled calls the methods here, and each returns what the plain code
would have had.
"""

import builtins
import contextlib
import operator
import sys
from collections import Counter
from collections.abc import Callable
from types import FrameType
from typing import Any

from .ledger import (
    ROUNDED,
    Ledger,
    combined,
    inferred,
    is_holder,
    is_number,
    marked,
    skipped_write,
    source_of,
    terms_after,
    terms_of,
    unmarked_type,
)
from .rewriting import AXES, NAME, SITES, CodePlace
from .values import Message, line_of

_MOST_LINES, _MOST_HITS = 2000, 12
_MOST_WRITES = 300_000
_UNSITED = CodePlace(False, False, True)


class Follower:
    def __init__(self) -> None:
        self.is_on = False
        self.is_aside: Callable[[FrameType], bool] | None = None
        """Whether a call is about something else, and need not be followed."""
        self.before_line: Callable[[FrameType], None] | None = None
        """Is told of each line that is about to run, or to go on after a call."""
        self.begin(lambda file: False)

    def begin(self, owns: Callable[[str], bool], most_repeats: int = _MOST_LINES) -> list[Message]:
        """Returns the list that the lines will be added to as they run, each at most so often."""
        self._owns, self._is_whole, self._most_repeats = owns, True, most_repeats
        self.ledger = Ledger()
        self._shadows: dict[int, tuple[Any, list[Any]]] = {}
        """For each of pygame's objects that has been met, its x and y as marked numbers."""
        self._operands: list[Any] = []
        self._compared: list[Any] = []
        self._pending: list[tuple[CodePlace, Any, list[tuple[int, Any, Any]]]] = []
        return self.next_frame()

    def next_frame(self, with_lines: bool = True) -> list[Message]:
        self.ledger.next_frame()
        self._room = _MOST_LINES * with_lines
        self._lines: list[Message] = []
        self._steps: dict[FrameType, int | None] = {}
        self._repeats = Counter[tuple[str, int]]()
        return self._lines

    def __enter__(self) -> None:
        self.is_on = True
        if self._room or self.is_aside:
            frame: FrameType | None = sys._getframe()
            while frame := frame and frame.f_back:
                frame.f_trace = self._trace if self._owns(frame.f_code.co_filename) else None
            sys.settrace(self._trace)

    def __exit__(self, *_: object) -> None:
        self.is_on, self.before_line = False, None
        sys.settrace(None)

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if not self.is_on or not self._owns(frame.f_code.co_filename):
            return None
        if event == "call" and self.is_aside and self.is_aside(frame):
            self.is_on = frame.f_trace_lines = False
            return self._await_return
        if len(self._lines) >= self._room:
            return None
        running = frame.f_back if event == "return" else frame
        if self.before_line and running and self._owns(running.f_code.co_filename):
            self.is_on = False
            self.before_line(running)
            self.is_on = self._is_whole
        place = frame.f_code.co_filename, frame.f_lineno
        self._repeats[place] += event == "line"
        if self._repeats[place] > self._most_repeats:
            self._steps[frame] = None
        elif event == "line":
            self._report_line(frame)
        return self._trace

    def _report_line(self, frame: FrameType) -> None:
        self._steps[frame], self.is_on = len(self._lines), False
        self._lines.append(line_of(frame))
        self.is_on = self._is_whole

    def _await_return(self, frame: FrameType, event: str, _: object) -> Any:
        self.is_on = event == "return" and self._is_whole
        return self._await_return

    def last_line(self) -> Message | None:
        return next(map(line_of, self._steps), None)

    def flow_to(self, place: Any, anchor: Any = None) -> Message | None:
        ends = [source_of(part) for part in self.parts_of(place)[:2]]
        anchors = [source_of(part) for part in self.parts_of(anchor)[:2]] or [None, None]
        return self.ledger.flow(ends, anchors) if self._is_whole and len(ends) == 2 else None

    def parts_of(self, value: Any) -> list[Any]:
        """The marked x and y of any kind of place."""
        if is_holder(value):
            shadow = self._shadows.get(id(value), (value, []))[1]
            if shadow != [*value][:2]:
                shadow = list(self.ledger.given("held", tuple(value))[:2])
                self._shadows[id(value)] = value, shadow
            return shadow
        parts = list(value[:2]) if isinstance(value, tuple | list) else []
        if not parts and type(own := getattr(value, "__dict__", None)) is dict:
            parts = [own.get("x"), own.get("y")]
        return parts if len(parts) == 2 and all(map(is_number, parts)) else []

    # Expressions

    def attribute(self, holder: Any, name: str) -> Any:
        value = getattr(holder, name)
        if not is_holder(holder):
            return value
        shadow = self.parts_of(holder)
        if len(axes := AXES[name]) == 1:
            return marked(value, terms_of(shadow[axes[0]]))
        return tuple(map(marked, value, map(terms_of, shadow))) if type(value) is tuple else value

    def item(self, holder: Any, key: Any) -> Any:
        if is_holder(holder) and isinstance(key, int) and key in (0, 1):
            return self.parts_of(holder)[key]
        return holder[key]

    def negated(self, value: Any) -> Any:
        return self.binary("mul", value, -1) if is_number(value) else -value

    def binary(self, name: str, one: Any, other: Any) -> Any:
        work = getattr(operator, name)
        if is_number(one) and is_number(other):
            value = work(one, other)
            if not is_number(value):
                return value
            return marked(value, terms_after(name, one, other, value))
        if not (is_holder(one) or is_holder(other)):
            return work(one, other)
        left = [one, one] if is_number(one) else self.parts_of(one)
        right = [other, other] if is_number(other) else self.parts_of(other)
        value = work(one, other)
        if is_holder(value) and left and right:
            terms = map(terms_after, [name] * 2, left, right, value)
            olds = left if value is one else [None, None]
            writes = map(self._write, [_UNSITED] * 2, map(marked, value, terms), olds)
            self._shadows[id(value)] = value, list(writes)
        return value

    def compared(self, value: Any) -> Any:
        if terms_of(value):
            self._compared.append(value)
        return value

    unmarked_type = staticmethod(unmarked_type)

    def mark_operands(self) -> int:
        return len(self._operands)

    def operand(self, value: Any) -> Any:
        if is_holder(value):
            self.parts_of(value)
        self._operands.append(value)
        return value

    def result(self, name: str, mark: int, value: Any) -> Any:
        """A call has ended. If it was into C, guess from its operands what it did."""
        operands, self._operands[mark:] = self._operands[mark:], []
        if terms_of(value):
            return value
        if is_number(value):
            terms = inferred(value, [each for each in operands if terms_of(each)])
            return marked(value, terms) if terms else value
        made = [value] if is_holder(value) and id(value) not in self._shadows else []
        for holder in (*made, *filter(is_holder, operands)):
            old = self._shadows.get(id(holder), (holder, [None, None]))[1]
            if old != [*holder][:2]:
                self._infer(holder, old, operands)
        if name in ("tuple", "list") and len(operands) == 1 and is_holder(operands[0]):
            return type(value)([*self.parts_of(operands[0]), *value[2:]])
        return value

    def _infer(self, holder: Any, old: list[Any], operands: list[Any]) -> None:
        numbers = [each for each in operands if is_number(each)]
        pairs = [self._shadows[id(e)][1] if is_holder(e) else self.parts_of(e) for e in operands]
        shadow = []
        for axis, was in enumerate(old):
            sources = [pair[axis] for pair in (*pairs, numbers[:2]) if len(pair) == 2]
            terms = inferred(now := [*holder][axis], sources)
            if not terms and old[0] is None and len(pairs) > 1 and pairs[-1]:
                terms = terms_of(pairs[-1][axis])  # As in `get_rect(center=...)`.
            shadow.append(was if was == now else self._write(_UNSITED, marked(now, terms), was))
            if was is None and len([*holder]) == 4:
                self.ledger.writes[-1]["box"] = tuple(holder)
        self._shadows[id(holder)] = holder, shadow

    # Statements

    def handed(self, site: int, value: Any) -> Any:
        """To another function, or back from one."""
        return self._written(SITES[site], value, None)

    def storing(self, site: int, value: Any, slot: Any) -> Any:
        self._pending, frame = [], sys._getframe(1)
        # A loop's later turns are left out, but not the few in which it meets something.
        if self._steps.get(frame, 0) is None and SITES[site].is_conditional:
            is_rare = self._repeats[frame.f_code.co_filename, frame.f_lineno] <= _MOST_HITS
            if is_rare and len(self._lines) < self._room:
                self._report_line(frame)
        return self._stored_in(SITES[site], value, slot, frame)

    def _stored_in(self, site: CodePlace, value: Any, slot: Any, frame: FrameType) -> Any:
        if isinstance(slot, list):
            parts = [*self.parts_of(value), *tuple(value)[2:]] if is_holder(value) else value
            if not isinstance(parts, tuple | list) or len(parts) != len(slot):
                return value
            own = site._replace(is_fresh=False)
            return [self._stored_in(own, *pair, frame) for pair in zip(parts, slot, strict=True)]
        if isinstance(slot, tuple) and is_holder(holder := slot[0]):
            if isinstance(key := slot[1], str) and key not in AXES:  # A field of the game's own.
                return self._written(site, value, _held_in(slot, frame))
            axes = AXES.get(key, ()) if isinstance(key, str) else [k for k in key if k in (0, 1)]
            news = [value] if is_number(value) else self.parts_of(value)
            olds = self.parts_of(holder)
            changes = [(axis, new, olds[axis]) for axis, new in zip(axes, news, strict=False)]
            self._pending.append((site, holder, changes))
            return value
        return self._written(site, value, _held_in(slot, frame))

    def stored(self) -> None:
        """Only now does one of pygame's objects show what it made of a number."""
        for site, holder, changes in self._pending:
            shadow = list(self._shadows[id(holder)][1])
            for axis, new, old in changes:
                now = [*holder][axis]
                cut = now - new if abs(now - new) < 1 else 0
                terms = combined((terms_of(new), 1), ({ROUNDED: cut}, 1))
                shadow[axis] = self._write(site, marked(now, terms), old)
            self._shadows[id(holder)] = holder, shadow
        self._pending = []

    def _written(self, site: CodePlace, value: Any, old: Any) -> Any:
        if is_number(value):
            return self._write(site, value, old if is_number(old) else None)
        if not site.is_fresh or value is old:
            return value
        olds = self.parts_of(old) or [None, None]
        if type(value) in (tuple, list) and len(value) <= 4 and all(map(is_number, value[:2])):
            if type(value) is list:
                value[:2] = map(self._write, [site] * 2, value[:2], olds)
                return value
            return (*map(self._write, [site] * 2, value[:2], olds), *value[2:])
        if olds[0] is not None and (parts := self.parts_of(value)):
            parts = list(map(self._write, [site] * 2, parts, olds))
            if is_holder(value):
                self._shadows[id(value)] = value, parts
            elif not isinstance(value, tuple | list):
                vars(value).update(x=parts[0], y=parts[1])
        return value

    def _write(self, site: CodePlace, value: Any, old: Any) -> Any:
        if len(self.ledger.writes) > _MOST_WRITES:
            self.is_on = self._is_whole = False
        manner = {"is_conditional": site.is_conditional, "chooses": site.chooses}
        return self.ledger.write(self._place(site.copies) | manner, value, old)

    def _place(self, copied: str = "") -> Message:
        """A constructor, an operator or a setter is charged to the line that used it."""
        frame = sys._getframe(1)
        while caller := frame.f_back:
            code = frame.f_code
            is_implicit = code.co_name.startswith("__") and code.co_name != "__call__"
            if self._owns(code.co_filename) and not is_implicit:
                if copied and self._is_as_given(copied, frame, caller):
                    frame = caller
                break
            frame = caller
        step = self._steps.get(frame) if len(self._lines) < self._room else None
        return {"file": frame.f_code.co_filename, "line": frame.f_lineno, "step": step}

    def _is_as_given(self, name: str, frame: FrameType, caller: FrameType) -> bool:
        """Whether it is a parameter that still holds the number that its caller handed on."""
        code = frame.f_code
        if name not in code.co_varnames[: code.co_argcount]:
            return False
        source = source_of(frame.f_locals.get(name))
        write = {} if source is None else self.ledger.writes[source]
        place = write.get("file"), write.get("line")
        return place == (caller.f_code.co_filename, caller.f_lineno)

    # Tests

    def mark_tests(self) -> int:
        return len(self._compared)

    def tested(self, site: int, mark: int, value: Any) -> bool:
        outcome, compared, skipped = bool(value), self._compared[mark:], []
        frame = sys._getframe(1)
        for skip in SITES[site].skips[outcome]:
            # It may use a name that is not set yet, or the very thing that the test guards against.
            with contextlib.suppress(Exception):
                now, would = eval(skip.code, frame.f_globals, frame.f_locals)
                pairs: list[tuple[Any, Any, int | None]]
                if skip.is_a_return:
                    pairs = list(zip(self.parts_of(would), (None, None), (0, 1), strict=False))
                else:
                    pairs = [(would, now, None)] if is_number(would) and terms_of(now) else []
                for new, was, axis in pairs:
                    if new != was:
                        skipped.append(skipped_write(skip.line, new, was, axis))
        if skipped:
            self.ledger.test(self._place(), skipped, compared)
        return outcome


def _held_in(slot: Any, frame: FrameType) -> Any:
    if isinstance(slot, str):
        is_global = slot in frame.f_code.co_names and slot not in frame.f_code.co_varnames
        return frame.f_locals.get(slot, frame.f_globals.get(slot) if is_global else None)
    with contextlib.suppress(Exception):  # A property of theirs may raise anything.
        holder, key = slot
        if isinstance(key, str):
            return getattr(holder, key)
        return holder.get(key[0]) if isinstance(holder, dict) else holder[key[0]]
    return None


FOLLOWER = Follower()
setattr(builtins, NAME, FOLLOWER)
