"""Lends the Lua agent an interpreter, the pipes, a reader of JSON and a library for UTF-8."""

import importlib.util
import json
import sys
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Any

from .pipe import Pipe, end_everything, hush

_AGENT = Path(__file__).parents[1] / "lua"
# Not every system's wheel has LuaJIT, and 5.1 is the language that it speaks.
_RUNTIMES = {"5.4": ("lua54",), "jit": ("luajit21", "luajit20", "lua51")}
# Rewritten code says where it hung, unless it is stuck outside the user's lines.
_GRACE_SECONDS = 0.15


@cache
def _runtime(version: str) -> Any:
    name = next(n for n in _RUNTIMES[version] if importlib.util.find_spec(f"lupa.{n}"))
    # Latin-1 hands each byte on as it is, and a Lua string is bytes.
    return importlib.import_module(f"lupa.{name}").LuaRuntime(
        encoding="latin-1", register_eval=False, unpack_returned_tuples=True
    )


def serve() -> None:
    lua, pipe = _runtime(sys.argv[2]), Pipe(lambda frame: None)
    host = {
        "receive": lambda: pipe.receive().encode().decode("latin-1"),
        "send": lambda text, is_final=True: pipe.send_text(
            text.encode("latin-1").decode(errors="replace"), is_final
        ),
        "decode": lambda text: lua.table_from([json.loads(text)], recursive=True)[1],
        "allow": lambda seconds: pipe.allow_again(seconds + _GRACE_SECONDS),
        "clock": monotonic,
        "finish": end_everything,
        "hush": hush,
        "read": lambda part: (_AGENT / f"{part}.lua").read_text("latin-1"),
        "utf8": lambda name, *given: _runtime("5.4").execute(
            f"return pcall(utf8.{name}, ...)", *given
        ),
    }
    lua.execute((_AGENT / "start.lua").read_text("latin-1"), lua.table_from(host))
