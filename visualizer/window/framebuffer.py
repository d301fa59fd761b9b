"""Clearing and reading the window's pixels."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from imgui_bundle import imgui
from OpenGL import GL
from PIL import Image

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box
from visualizer.figures.draw.theme import Colour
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


@contextmanager
def off_screen(width: int, height: int) -> Iterator[Callable[[], Image.Image]]:
    """Draw into a buffer of any size, and get a function that reads it."""

    def read() -> Image.Image:
        data = GL.glReadPixels(0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        return Image.frombytes("RGB", (width, height), bytes(data), "raw", "RGBX", 0, -1)

    if max(width, height) > (most := int(GL.glGetIntegerv(GL.GL_MAX_RENDERBUFFER_SIZE))):
        raise InputError(f"this graphics card draws at most {most} pixels on a side")
    framebuffer, colours = GL.glGenFramebuffers(1), GL.glGenRenderbuffers(1)
    GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, colours)
    GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, GL.GL_RGBA8, width, height)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    GL.glFramebufferRenderbuffer(
        GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_RENDERBUFFER, colours
    )
    try:
        yield read
    finally:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
        GL.glDeleteFramebuffers(1, [framebuffer])
        GL.glDeleteRenderbuffers(1, [colours])
