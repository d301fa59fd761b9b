"""The game's own pictures of the frames round a fault, kept as one small animation."""

import io
from collections.abc import Sequence

from msgspec import Struct
from PIL import Image, ImageSequence

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.usercode.game.protocol import Screenshot

MOST_FRAMES = 130
LARGEST = Vec(640, 440)
# Base64 adds a third, which keeps a find within a megabyte.
_MOST_BYTES = 680_000
_QUALITIES = (85, 60, 30, 5)


class Footage(Struct, frozen=True):
    webp: bytes
    """Each frame of the game lasts 1 ms in it."""
    box: Box
    first_tick: int

    def pictures(self) -> dict[int, Image.Image]:
        """By tick."""
        found: dict[int, Image.Image] = {}
        try:
            with Image.open(io.BytesIO(self.webp), formats=["WEBP"]) as film:
                if film.size != self.box.size or film.width * film.height > LARGEST.x * LARGEST.y:
                    raise InputError("its pictures are damaged, or too large")
                for frame in ImageSequence.Iterator(film):
                    picture, first = frame.convert("RGBA"), self.first_tick + len(found)
                    # Frames that are alike have been joined, and a lone one has no length.
                    room = MOST_FRAMES - len(found)
                    length = min(frame.info.get("duration") or room, room)
                    found |= dict.fromkeys(range(first, first + length), picture)
                    if len(found) == MOST_FRAMES:
                        break
        except (OSError, EOFError, SyntaxError, Image.DecompressionBombError):
            raise InputError("its pictures are damaged") from None
        return found


def image_of(picture: Screenshot) -> Image.Image:
    try:
        with Image.open(io.BytesIO(picture.png), formats=["PNG"]) as image:
            limits.check_image_size(*image.size)
            return image.convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise InputError("its picture is damaged") from None


def footage_of(pictures: Sequence[Screenshot | None], first_tick: int, lead: int) -> Footage | None:
    """All are cut to the box of the one at that index, or the nearest to it."""
    taken = sorted((abs(at - lead), at, each) for at, each in enumerate(pictures) if each)
    if not taken:
        return None
    box = Box(taken[0][2].left, taken[0][2].top, *image_of(taken[0][2]).size)
    frames = [Image.new("RGBA", (int(box.width), int(box.height))) for _ in pictures]
    for _, at, each in taken:
        frames[at].paste(image_of(each), (round(each.left - box.left), round(each.top - box.top)))
    for way in ({"lossless": True, "quality": 30}, *({"quality": each} for each in _QUALITIES)):
        # With no key frames, only what changes is stored.
        more = {"append_images": frames[1:], "duration": 1, "method": 1, "kmin": 0, "kmax": 0}
        frames[0].save(file := io.BytesIO(), "WEBP", save_all=True, **more, **way)
        if file.tell() <= _MOST_BYTES:
            return Footage(file.getvalue(), box, first_tick)
    return footage_of(pictures[lead : lead + 1], first_tick + lead, 0) if pictures[1:] else None
