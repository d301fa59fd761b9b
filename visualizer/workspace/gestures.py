"""Turning presses and drags on the canvas, in its own pixels, into a mode's actions."""

from typing import Protocol

from visualizer.core.geometry import Box, Vec
from visualizer.workspace.canvas import Canvas
from visualizer.workspace.modes.mode import AnyMode
from visualizer.workspace.modes.pointing import Pointer

# A press that wanders less than this is a click.
_DRAG_FROM_PX = 4


class Tool(Protocol):
    """Takes the pointer in the mode's place."""

    def press(self, pointer: Pointer) -> None: ...
    def drag(self, pointer: Pointer) -> None: ...
    def release(self) -> None: ...


class Gesture:
    """From a press to its release."""

    def __init__(self, mode: AnyMode, canvas: Canvas, at: Vec, tool: Tool | None) -> None:
        self._tool = tool or mode
        self._mode, self._canvas, self._start = mode, canvas, at
        self._is_dragging = False
        strip = canvas.chart_strip(mode)
        self._charts: Box | None = strip if strip and strip.contains(at) else None

    def press(self, shift: bool) -> None:
        if self._charts:
            self._mode.press_chart(self._charts, self._start)
        else:
            self._canvas.hold(self._mode, self._start)
            self._tool.press(self._canvas.pointer(self._mode, self._start, shift))

    def drag(self, at: Vec, shift: bool) -> None:
        self._is_dragging |= (at - self._start).length >= _DRAG_FROM_PX
        if self._charts:
            self._mode.press_chart(self._charts, at)
        elif self._is_dragging:
            self._tool.drag(self._canvas.pointer(self._mode, at, shift))

    def release(self) -> None:
        self._canvas.let_go()
        self._tool.release()
