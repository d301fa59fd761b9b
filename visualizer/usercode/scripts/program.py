"""The user's Lua or JavaScript files as one process runs them, and the meaning of their logs."""

import json
import pkgutil
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from visualizer.core.text import number
from visualizer.referee.flow import Flow
from visualizer.usercode.agents.python.values import numbers_of
from visualizer.usercode.protocol import CallMove, RawFailure, ReachedLine, Reply, Request
from visualizer.usercode.scripts.flow import FlowBuilder
from visualizer.usercode.scripts.sites import Site, Statement

if TYPE_CHECKING:
    from visualizer.usercode.scripts.rewriter import Rewriter

_MOST_LINES = 2000
_MOST_SHOWN = 4
_FUNCTION = "function"


class Program:
    def __init__(
        self, rewriter: str, lines_in: Callable[[str], Sequence[str]], is_followed: bool
    ) -> None:
        self._rewriter_name, self._lines_in, self._is_followed = rewriter, lines_in, is_followed
        self._sites: list[Site | Statement] = []

    @cached_property
    def _rewriter(self) -> "type[Rewriter]":
        """Its parser is imported only for those who need it."""
        return pkgutil.resolve_name(self._rewriter_name)  # type: ignore[no-any-return]

    def source(self, file: str) -> str:
        text = re.sub(r"\A#!.*", "", "\n".join(self._lines_in(file)))
        return self._rewriter(file, self._sites).rewrite(text) if self._is_followed else text

    def explained(self, reply: Reply, request: Request) -> Reply:
        """With the lines, the flow and the words that an agent in Python would have sent."""
        parts = reply.value if isinstance(reply.value, list) else []
        if [type(part) in (int, float) for part in parts] != [True, True]:
            reply.shown = self.brief(reply.value)
        lines = list[ReachedLine]()
        if reply.events and isinstance(request, CallMove):
            reply.flow = self._follow(reply.events, FlowBuilder(request), lines)
            own = [e for e in lines if (e.file, e.function) == (lines[0].file, lines[0].function)]
            reply.last = own[-1] if own else None
        return replace(reply, lines=[*lines], failure=self._placed(reply.failure, lines), events=[])

    def _follow(
        self, events: list[list[Any]], builder: FlowBuilder, lines: list[ReachedLine]
    ) -> Flow | None:
        for index, *values in events:
            if index is None:
                return builder.flow(values)
            if not isinstance(site := self._sites[index], Statement):
                builder.note(site, values)
            elif len(lines) < _MOST_LINES:
                builder.begin(site, len(lines))
                lines.append(self._reached(site, values))
            else:
                builder.begin(site, None)
        return None

    def _placed(self, failure: RawFailure | None, lines: list[ReachedLine]) -> RawFailure | None:
        """With the variables that its line last had."""
        if failure and failure.site is not None:
            line = self._sites[failure.site]
            assert isinstance(line, Statement)
            failure.at = ReachedLine(line.file, line.number, line.function)
        if failure and (at := failure.at):
            seen = (e for e in reversed(lines) if (e.file, e.number) == (at.file, at.number))
            failure.at = next(seen, at)
        return failure

    def _reached(self, line: Statement, values: list[Any]) -> ReachedLine:
        named = {n: v for n, v in zip(line.variables, values, strict=False) if v != _FUNCTION}
        briefs = {name: self.brief(value) for name, value in named.items()}
        numbers = {name: tuple(found) for name, v in named.items() if (found := numbers_of(v))}
        return ReachedLine(line.file, line.number, line.function, briefs, numbers)

    def brief(self, value: Any) -> str:
        if isinstance(value, dict):
            keys = sorted(value, key=lambda key: ("xywh".find(key) % 5, key))
            keys = [key for key in keys if value[key] is not None]
            parts = [self._rewriter.PAIR.format(key, self.brief(value[key])) for key in keys]
        elif isinstance(value, list):
            parts = list(map(self.brief, value))
        elif isinstance(value, bool | str) or value is None:
            return self._rewriter.NULL if value is None else json.dumps(value).strip('"')
        else:
            return number(value, 4)
        shown = ", ".join([*parts[:_MOST_SHOWN], *["..."] * (len(parts) > _MOST_SHOWN)])
        return f"{{{shown}}}" if isinstance(value, dict) else self._rewriter.LIST.format(shown)
