"""Paints a Drawing into imgui's draw list."""

from imgui_bundle import imgui

from visualizer.core.geometry import Vec
from visualizer.figures.draw.drawing import Disc, Drawing, Path, Raster, Rects, Text
from visualizer.window.look import LINE_PER_EM, Fonts, packed
from visualizer.window.textures import Tiles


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
