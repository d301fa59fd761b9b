"""Pixel sources as tiles on the graphics card, so an image may be larger than any texture."""

from collections.abc import Iterator

from OpenGL import GL

from visualizer.core.geometry import Box, Region
from visualizer.figures.draw.drawing import Raster
from visualizer.figures.draw.shapes import PixelSource
from visualizer.figures.mask.layer import MaskLayer

_TILE = 256
_SPARE_TILES = 192

_TileKey = tuple[int, int, int]


class Tiles:
    def __init__(self) -> None:
        self._textures: dict[PixelSource, dict[_TileKey, int]] = {}
        self._used: dict[PixelSource, set[_TileKey]] = {}
        self._edits_seen: dict[PixelSource, int] = {}

    def __len__(self) -> int:
        return sum(map(len, self._textures.values()))

    def covering(self, raster: Raster, scale: float) -> Iterator[tuple[int, Box]]:
        """A texture and its place in the world, for each tile in view."""
        source, shrink = raster.source, raster.shrink(scale)
        span = _TILE * shrink
        region = raster.region(span)
        if region is None:
            return
        textures, used = self._textures.setdefault(source, {}), self._used.setdefault(source, set())
        if isinstance(source, MaskLayer):
            for edit in source.mask.edits[self._edits_seen.get(source, 0) :] if textures else ():
                _repaint(source, edit, textures)
            self._edits_seen[source] = len(source.mask.edits)
        for top in range(region[1], region[3], span):
            for left in range(region[0], region[2], span):
                right, bottom = min(left + span, region[2]), min(top + span, region[3])
                key = (left, top, shrink)
                texture = textures.pop(key, None)
                if texture is None:
                    image = source.render((left, top, right, bottom), shrink)
                    texture = _upload(image.size, image.tobytes())
                textures[key] = texture  # Last in the dict is most recently used.
                used.add(key)
                yield texture, Box(left, top, right - left, bottom - top)

    def end_frame(self) -> None:
        """Free the sources that this frame did not show, and the oldest tiles of the others."""
        for source, textures in list(self._textures.items()):
            keep = len(self._used[source]) + _SPARE_TILES if source in self._used else 0
            for key in list(textures)[: max(0, len(textures) - keep)]:
                GL.glDeleteTextures([textures.pop(key)])
            if not textures:
                del self._textures[source]
                self._edits_seen.pop(source, None)
        self._used.clear()


def _repaint(source: PixelSource, edit: Region, textures: dict[_TileKey, int]) -> None:
    """Only the part that was painted, so that a stroke costs the same on any image."""
    for (left, top, shrink), texture in textures.items():
        span = _TILE * shrink
        x, y = max(left, edit[0] // shrink * shrink), max(top, edit[1] // shrink * shrink)
        right = min(left + span, -(-edit[2] // shrink) * shrink, int(source.bounds.right))
        bottom = min(top + span, -(-edit[3] // shrink) * shrink, int(source.bounds.bottom))
        if x < right and y < bottom:
            image = source.render((x, y, right, bottom), shrink)
            place = (x - left) // shrink, (y - top) // shrink, *image.size
            GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
            GL.glTexSubImage2D(
                GL.GL_TEXTURE_2D, 0, *place, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, image.tobytes()
            )


def _upload(size: tuple[int, int], rgba: bytes) -> int:
    texture = int(GL.glGenTextures(1))
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    for name, value in (
        (GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR),
        (GL.GL_TEXTURE_MAG_FILTER, GL.GL_NEAREST),
        (GL.GL_TEXTURE_WRAP_S, GL.GL_CLAMP_TO_EDGE),
        (GL.GL_TEXTURE_WRAP_T, GL.GL_CLAMP_TO_EDGE),
    ):
        GL.glTexParameteri(GL.GL_TEXTURE_2D, name, value)
    GL.glTexImage2D(
        GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, rgba
    )
    return texture
