"""Mends to pyglet's event loop on macOS, which would end the program without asking."""

import signal
from collections.abc import Callable
from contextlib import suppress

import pyglet


def quit_through_the_window(interrupt: Callable[[], None]) -> None:
    """pyglet sends Cmd+Q and Ctrl-C to NSApp's `terminate:`, and an unsaved scene would be lost."""
    # This reaches into pyglet. If that has changed, the usual way to quit is better than no window.
    with suppress(Exception):
        from pyglet.libs.darwin import cocoapy

        menu = pyglet.app.platform_event_loop.NSApp.mainMenu().itemAtIndex_(0).submenu()
        quit_item = menu.itemAtIndex_(menu.numberOfItems() - 1)
        quit_item.setAction_(cocoapy.get_selector("performClose:"))
    signal.signal(signal.SIGINT, lambda *_: interrupt())
