"""Mends to pyglet on macOS and X11.

They reach into pyglet. If that has changed, its usual behaviour is better than no window.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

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


def accept_short_offers(window: Any) -> None:
    """pyglet 2.1 raises when a drag offers three data types or fewer, as many programs' do."""
    if not hasattr(window, "_event_drag_enter"):
        return
    enter, drop = window._event_drag_enter, window._event_drag_drop

    def on_enter(event: Any) -> None:
        source, flags, *offered = event.xclient.data.l
        has_more_types = flags & 1
        if has_more_types:
            enter(event)
        else:
            files = window._xdnd_atoms["text/uri-list"]
            window._xdnd_source, window._xdnd_version = source, flags >> 24
            window._xdnd_format = files if files in offered else None

    def on_drop(event: Any) -> None:
        # Its answer to a drop that holds no files raises too.
        if window._xdnd_format:
            drop(event)

    window._event_drag_enter, window._event_drag_drop = on_enter, on_drop
