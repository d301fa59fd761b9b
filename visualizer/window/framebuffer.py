"""Clearing and reading the window's pixels."""

from imgui_bundle import imgui
from OpenGL import GL
from PIL import Image

from visualizer.core.geometry import Box
from visualizer.figures.theme import Colour
from visualizer.window.look import floats


def clear(colour: Colour, canvas: Box, canvas_colour: Colour) -> None:
    """Without a graphics card, clearing is many times quicker than drawing backgrounds."""
    io = imgui.get_io()
    GL.glClearColor(*floats(colour))
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)
    upside_down = canvas._replace(top=io.display_size.y - canvas.bottom)
    GL.glEnable(GL.GL_SCISSOR_TEST)
    GL.glScissor(*(round(part * io.display_framebuffer_scale.x) for part in upside_down))
    GL.glClearColor(*floats(canvas_colour))
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)
    GL.glDisable(GL.GL_SCISSOR_TEST)


def read_pixels(width: int, height: int) -> Image.Image:
    """What has been drawn into the current framebuffer."""
    data = GL.glReadPixels(0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
    return Image.frombytes("RGB", (width, height), bytes(data), "raw", "RGBX", 0, -1)
