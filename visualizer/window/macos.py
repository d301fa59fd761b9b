"""Mends to pyglet's event loop on macOS. They reach into pyglet; if that has changed, the usual
loop is better than no window."""

from collections.abc import Callable
from contextlib import suppress

import pyglet

_CANCEL, _TERMINATE_NOW = 0, 1


def ask_before_quitting(may_quit: Callable[[], bool]) -> None:
    """Cmd+Q, the Dock and logging out all go to NSApp's `terminate:`, which asks its delegate."""
    with suppress(Exception):
        from pyglet.app.cocoa import _AppDelegate_Implementation

        def applicationShouldTerminate_(delegate: object, sender: object) -> int:  # noqa: N802
            return _TERMINATE_NOW if may_quit() else _CANCEL

        _AppDelegate_Implementation._AppDelegate.method("Q@")(applicationShouldTerminate_)
        loop = pyglet.app.platform_event_loop
        # NSApp notes what a delegate answers to when it is set.
        loop.NSApp.setDelegate_(None)
        loop.NSApp.setDelegate_(loop.appdelegate)


def slow_the_idle_timer(seconds: float) -> None:
    """Given no interval to redraw at, the loop for M1 Macs sets its timer to 10 kHz."""
    with suppress(Exception):
        loop = pyglet.app.platform_event_loop
        start = loop.nsapp_start
        loop.nsapp_start = lambda interval: start(max(interval, seconds))
