"""The `auto` rule: a guess at what a game would call solid, and the reason for it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from visualizer.masks.picture import Bytes, Picture
from visualizer.masks.rules import HALF, SolidRule

MAGENTA = 0xFF00FF
_SAMPLE_PIXELS = 1 << 17
_LUMA = np.array([0.299, 0.587, 0.114])


class RuleGuess(NamedTuple):
    rule: SolidRule
    reason: str
    is_toss_up: bool = False
    """Whether the opposite is as likely: of two flat shades, either may be the road."""


def guess_rule(picture: Picture) -> RuleGuess:
    stride = math.ceil(math.sqrt(picture.width * picture.height / _SAMPLE_PIXELS))
    # An odd stride does not fall in step with tile grids or dithering.
    sample = picture.rgba((0, 0, picture.width, picture.height), stride | 1)
    alpha, colours = sample[..., 3], _packed(sample)
    clear = alpha < HALF
    magenta = np.mean((colours == MAGENTA) & ~clear)

    if clear.all() and alpha.any():
        return RuleGuess(SolidRule("alpha", (1,)), "everything drawn is faint")
    if clear.any() and not (clear.mean() < magenta < (~clear).mean()):
        return RuleGuess(SolidRule("alpha", (HALF,)), "the image has clear pixels")
    if magenta > 0.005:
        return RuleGuess(SolidRule("key", (MAGENTA,)), "magenta is the usual background key")

    luma = sample[..., :3] @ _LUMA
    is_grey = np.mean(np.ptp(sample[..., :3], axis=2) < 24) > 0.97
    flat = np.mean(colours[:, 1:] == colours[:, :-1]) > 0.4 if colours.shape[1] > 1 else True
    two_toned = np.mean((luma < 64) | (luma > 192)) > 0.9 and 0.01 < np.mean(luma < HALF) < 0.99
    spans_half = luma.min() < HALF <= luma.max()
    dark = RuleGuess(SolidRule("dark", (HALF,)), "the image is dark on light", is_toss_up=True)
    if is_grey and (two_toned or (flat and spans_half)):
        return dark
    if is_grey and np.ptp(colours) == 0:
        return RuleGuess(dark.rule, "the image is one shade of grey")
    background = _background(colours)
    if background is not None:
        _, counts = np.unique(colours[colours != background], return_counts=True)
        is_plain = bool(counts.max() > 0.9 * counts.sum())
        reason = "one flat colour runs along the border"
        return RuleGuess(SolidRule("key", (background,)), reason, is_plain)
    if (flat and spans_half) or two_toned:
        return dark
    return RuleGuess(SolidRule("alpha", (HALF,)), "the image is opaque and has no background")


def _packed(rgba: Bytes) -> NDArray[np.int32]:
    red, green, blue = (rgba[..., band].astype(np.int32) for band in range(3))
    return red << 16 | green << 8 | blue


def _background(colours: NDArray[np.int32]) -> int | None:
    """The flat colour of the border, if it has one. The top counts thrice: that is the sky."""
    top = colours[0]
    border = np.concatenate([top, top, top, colours[-1], colours[:, 0], colours[:, -1]])
    values, counts = np.unique(border, return_counts=True)
    colour = int(values[counts.argmax()])
    # A thin frame round a textured tile is no background, and nor is a tile of one colour.
    is_background = counts.max() > 0.4 * border.size and 0.1 < np.mean(colours == colour) < 1
    return colour if is_background else None
