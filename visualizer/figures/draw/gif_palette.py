"""One palette for a whole GIF, so that nothing flickers from frame to frame."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

CLEAR_INDEX = 255
_EXACT_COLOURS = 128
_OPAQUE_FROM = 128


class GifPalette:
    """The commonest colours are kept exactly; the rest of the table serves the smooth edges."""

    def __init__(self, samples: Sequence[Image.Image]) -> None:
        counts: Counter[tuple[int, ...]] = Counter()
        for sample in samples:
            found = sample.convert("RGB").getcolors(sample.width * sample.height) or []
            counts.update({colour: count for count, colour in found if isinstance(colour, tuple)})
        ranked = np.array([colour for colour, _ in counts.most_common()], np.uint8)
        if len(ranked) > CLEAR_INDEX:
            rare = Image.fromarray(ranked[None, _EXACT_COLOURS:])
            merged = rare.quantize(CLEAR_INDEX - _EXACT_COLOURS).getpalette() or []
            ranked = np.vstack([ranked[:_EXACT_COLOURS], np.array(merged, np.uint8).reshape(-1, 3)])
        self._colours = ranked[:CLEAR_INDEX].astype(np.float32)
        # Unused entries must differ from every colour, or Pillow would merge them with it.
        taken = set(map(bytes, ranked[:CLEAR_INDEX]))
        spare = [
            colour for n in range(512) if (colour := bytes([255, n >> 8, n & 255])) not in taken
        ]
        self.table = (ranked[:CLEAR_INDEX].tobytes() + b"".join(spare))[: 3 * 256]
        self._last: tuple[NDArray[np.uint32], NDArray[np.uint8]] | None = None

    def indexed(self, frame: Image.Image) -> Image.Image:
        """Only the pixels that differ from the frame before are looked up."""
        pixels = np.frombuffer(frame.convert("RGBA").tobytes(), "<u4")
        before, indices = self._last or (~pixels, np.zeros(pixels.size, np.uint8))
        changed = np.flatnonzero(pixels != before)
        colours, places = np.unique(pixels[changed], return_inverse=True)
        indices[changed] = self._nearest(colours.view(np.uint8).reshape(-1, 4))[places]
        self._last = pixels, indices
        image = Image.frombytes("P", frame.size, indices.tobytes())
        image.putpalette(self.table)
        return image

    def _nearest(self, rgba: NDArray[np.uint8]) -> NDArray[np.uint8]:
        nearest = np.empty(len(rgba), np.uint8)
        lengths = (self._colours**2).sum(axis=1)
        for start in range(0, len(rgba), 1 << 14):
            # Every number here is a whole one under 2**24, so float32 gives the same
            # on any machine.
            block = rgba[start : start + (1 << 14), :3].astype(np.float32)
            nearest[start : start + len(block)] = (lengths - 2 * block @ self._colours.T).argmin(
                axis=1
            )
        nearest[rgba[:, 3] < _OPAQUE_FROM] = CLEAR_INDEX
        return nearest
