"""Paints a Drawing into imgui's draw list, and makes all of our own calls to OpenGL."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from imgui_bundle import imgui
from OpenGL import GL
from PIL import Image

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Region, Vec
from visualizer.figures.draw.drawing import Disc, Drawing, Path, Raster, Rects, Text
from visualizer.figures.draw.shapes import PixelSource
from visualizer.figures.draw.style import Colour
from visualizer.figures.terrain.layer import MaskLayer
from visualizer.window.look import LINE_PER_EM, Fonts, floats, packed

_TILE = 256
_SPARE_TILES = 192

_TileKey = tuple[int, int, int]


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


class Tiles:
    """Pixel sources as tiles on the graphics card, so an image may be larger than any texture."""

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


class Painter:
    def __init__(self, fonts: Fonts) -> None:
        self._fonts = fonts
        self.tiles = Tiles()

    def paint(self, drawing: Drawing, origin: Vec) -> None:
        """The first pane's background is left to the window, which has already cleared to it."""
        target = imgui.get_window_draw_list()
        for index, pane in enumerate(drawing.panes):
            box = pane.box.moved(origin)
            target.push_clip_rect(box.origin, box.end, True)
            if pane.background and index and not pane.is_covered:
                target.add_rect_filled(box.origin, box.end, packed(pane.background))
            for mark in pane.marks:
                match mark:
                    case Path():
                        _path(target, mark, origin)
                    case Rects():
                        _rects(target, mark, origin)
                    case Disc():
                        _disc(target, mark, origin)
                    case Text():
                        self._text(target, mark, origin)
                    case Raster():
                        self._raster(target, mark, origin)
            target.pop_clip_rect()

    def _text(self, target: imgui.ImDrawList, text: Text, origin: Vec) -> None:
        font = self._fonts.bold if text.bold else self._fonts.regular
        imgui.push_font(font, round(text.size * LINE_PER_EM))
        corner = text.box.centre + origin - Vec(*imgui.calc_text_size(text.text)) * 0.5
        target.add_text((round(corner.x), round(corner.y)), packed(text.colour), text.text)
        imgui.pop_font()

    def _raster(self, target: imgui.ImDrawList, raster: Raster, origin: Vec) -> None:
        camera = raster.camera
        scale = imgui.get_io().display_framebuffer_scale.x
        for texture, tile in self.tiles.covering(raster, scale):
            # Only the part in view: far corners would cost precision at a high zoom.
            if seen := tile.overlap(camera.visible.grown(1)):
                box = camera.box_to_screen(seen).moved(origin)
                uv = [
                    ((x - tile.left) / tile.width, (y - tile.top) / tile.height)
                    for x, y in (seen.origin, seen.end)
                ]
                target.add_image(imgui.ImTextureRef(texture), box.origin, box.end, uv[0], uv[1])


def _path(target: imgui.ImDrawList, path: Path, origin: Vec) -> None:
    left, top = origin
    points: list[imgui.ImVec2Like] = [(x + left, y + top) for x, y in path.points]
    if path.fill and len(points) > 2:
        # imgui smooths the edge of a polygon only when it runs clockwise.
        first, second, third = (path.points[len(points) * i // 3] for i in range(3))
        clockwise = (third - first).perpendicular().dot(second - first) > 0
        target.add_convex_poly_filled(points if clockwise else points[::-1], packed(path.fill))
    if path.stroke:
        flags = imgui.ImDrawFlags_.closed if path.closed else 0
        target.add_polyline(points, packed(path.stroke), thickness=path.width, flags=flags)


def _rects(target: imgui.ImDrawList, rects: Rects, origin: Vec) -> None:
    colour, (x, y) = packed(rects.fill), origin
    for left, top, width, height in rects.boxes:
        corner, end = (left + x, top + y), (left + x + width, top + y + height)
        target.add_rect_filled(corner, end, colour, rects.rounding)


def _disc(target: imgui.ImDrawList, disc: Disc, origin: Vec) -> None:
    centre, pieces = disc.centre + origin, min(512, 12 + int(disc.radius * 0.7))
    if disc.fill:
        target.add_circle_filled(centre, disc.radius, packed(disc.fill), pieces)
    if disc.stroke:
        # imgui strokes inside the radius, and figures astride it.
        outer = disc.radius + disc.width / 2
        target.add_circle(centre, outer, packed(disc.stroke), pieces, disc.width)
