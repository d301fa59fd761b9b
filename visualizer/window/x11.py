"""A mend to pyglet's drag and drop on X11."""

from typing import Any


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
