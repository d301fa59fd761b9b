"""Reading the window's pixels."""

from OpenGL import GL
from PIL import Image


def read_pixels(width: int, height: int) -> Image.Image:
    """What has been drawn into the current framebuffer."""
    data = GL.glReadPixels(0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
    return Image.frombytes("RGB", (width, height), bytes(data), "raw", "RGBX", 0, -1)
