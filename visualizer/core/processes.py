"""Ending in good order: our own process, and children with all that they have started."""

import gc
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

# Windows sends SIGBREAK when its console is closed.
ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")


def start_child(
    command: Sequence[str], env: Mapping[str, str] | None = None
) -> subprocess.Popen[bytes]:
    """With pipes to talk through, and in a group of its own, so that Ctrl+C reaches only us."""
    pipe, group = subprocess.PIPE, getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, env=env, start_new_session=True, creationflags=group
    )


def kill_child(child: subprocess.Popen[bytes]) -> None:
    if child.returncode is not None:
        return  # Its number may be another's by now.
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/f", "/t", "/pid", str(child.pid)], capture_output=True)
        else:
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()


def end_child(child: subprocess.Popen[bytes]) -> None:
    """Kill it, close its pipes and wait for it."""
    with suppress(OSError), child:
        kill_child(child)


def on_signals(end: Callable[[int], object], *names: str) -> None:
    """`end` is given the exit status. One that is ignored, as under nohup, stays ignored."""
    for each in (getattr(signal, name) for name in names if hasattr(signal, name)):
        if signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, lambda received, _: end(128 + received))


@contextmanager
def importing() -> Iterator[None]:
    """What an import makes is here to stay, so the garbage collector need never look at it."""
    gc.disable()
    known = len(sys.modules)
    try:
        yield
    finally:
        if len(sys.modules) > known:
            gc.freeze()
        gc.enable()
