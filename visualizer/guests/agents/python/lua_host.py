"""Lends the Lua agent an interpreter, the pipes and a reader of JSON."""

import importlib.util
import json
import sys
from pathlib import Path
from time import monotonic

from .pipe import Pipe, end_everything

_AGENT = Path(__file__).parents[1] / "lua"
# Not every system's wheel has LuaJIT, and 5.1 is the language that it speaks.
_RUNTIMES = {"5.4": ("lua54",), "jit": ("luajit21", "luajit20", "lua51")}
# The agent itself says where it hung, unless it is stuck outside the user's lines.
_GRACE_SECONDS = 0.15


def serve() -> None:
    name = next(n for n in _RUNTIMES[sys.argv[2]] if importlib.util.find_spec(f"lupa.{n}"))
    # Latin-1 hands each byte on as it is, and a Lua string is bytes.
    lua = importlib.import_module(f"lupa.{name}").LuaRuntime(
        encoding="latin-1", register_eval=False
    )
    pipe = Pipe(lambda frame: None)
    host = {
        "receive": lambda: pipe.receive().encode().decode("latin-1"),
        "send": lambda text, is_final=True: pipe.send_text(
            text.encode("latin-1").decode(errors="replace"), is_final
        ),
        "decode": lambda text: lua.table_from([json.loads(text)], recursive=True)[1],
        "allow": lambda seconds: pipe.allow_again(seconds + _GRACE_SECONDS),
        "clock": monotonic,
        "finish": end_everything,
    }
    values, agent = ((_AGENT / f"{part}.lua").read_text("latin-1") for part in ("values", "agent"))
    lua.execute(agent, lua.table_from(host), lua.execute(values))
