"""A tile layer's ids, from any of its encodings."""

import base64
import io
import zlib

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box
from visualizer.formats.importing import Cells
from visualizer.formats.tiled.model import Chunk, LayerFields

_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def chunks_of(layer: LayerFields, is_infinite: bool) -> list[Chunk]:
    is_empty = isinstance(layer.data, str) and not layer.data.strip()
    if layer.chunks is not None or (is_infinite and is_empty):
        return layer.chunks or []
    return [Chunk(0, 0, layer.width, layer.height, layer.data)]


def extent_of(chunks: list[Chunk]) -> Box:
    """In cells."""
    boxes = [Box(chunk.x, chunk.y, chunk.width, chunk.height) for chunk in chunks]
    extent = Box.covering(boxes) if boxes else Box(0, 0, 0, 0)
    limits.check_cells(int(max(extent.width, 1) * extent.height))
    return extent


def cells_of(layer: LayerFields, chunks: list[Chunk]) -> Cells:
    left, top, width, height = map(int, extent_of(chunks))
    cells = np.zeros((height, width), np.uint32)
    for chunk in chunks:
        if not layer.encoding and isinstance(chunk.data, str) and not chunk.data.strip():
            continue
        wanted = chunk.width * chunk.height
        ids = _decode(chunk.data, layer, wanted)
        if ids.size != wanted:
            raise InputError(
                f"it has {ids.size:,} tiles, but {chunk.width} by {chunk.height} needs {wanted:,}"
            )
        place = cells[chunk.y - top :, chunk.x - left :][: chunk.height, : chunk.width]
        place[:] = ids.reshape(place.shape)
    return cells


def _decode(data: str | list[int], layer: LayerFields, wanted: int) -> Cells:
    if isinstance(data, list):
        return np.array(data, np.uint32)
    if layer.encoding not in ("", "csv", "base64"):
        raise InputError(f"the encoding '{layer.encoding}' is not csv or base64")
    try:
        if layer.encoding != "base64":
            return np.array(list(map(int, data.replace(",", " ").split())), np.uint32)
        packed = base64.b64decode(data)
    except (ValueError, OverflowError):
        raise InputError(f"its tiles are not valid {layer.encoding or 'csv'}") from None
    raw = _inflate(packed, layer.compression, 4 * wanted)
    if len(raw) % 4:
        raise InputError("its tiles are cut off")
    return np.frombuffer(raw, "<u4")


def _inflate(packed: bytes, compression: str, size: int) -> bytes:
    """Stops just past the size that the layer declares."""
    if not compression:
        return packed
    if compression not in ("zlib", "gzip", "zstd"):
        raise InputError(f"the compression '{compression}' is not zlib, gzip or zstd")
    import zstandard  # Here, because few maps need it.

    try:
        if compression == "zstd":
            raw = zstandard.ZstdDecompressor().stream_reader(io.BytesIO(packed)).read(size + 1)
        else:
            raw = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, size + 1)
    except (zlib.error, zstandard.ZstdError) as error:
        raise InputError(f"its {compression} data is damaged ({error})") from None
    if len(raw) > size:
        raise InputError(f"it inflates past the limit that its size sets, {size // 4:,} tiles")
    return raw
