"""The rules that say which pixels of a picture are solid, and the guess that `auto` makes."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError, choose
from visualizer.terrain.masks.picture import Bits, Bytes, Picture, pixels_where

HALF = 128
THRESHOLD_KINDS = ("alpha", "dark", "light")
RULE_KINDS = {
    "auto": "the best guess among the other rules",
    "alpha": "pixels that are opaque enough",
    "dark": "pixels darker than the threshold",
    "light": "pixels at least as light as the threshold",
    "key": "everything but one background colour",
    "colour": "only the chosen colours",
    "index": "only the chosen palette entries",
}
_OTHER_SPELLINGS = {"color": "colour"}
MAGENTA = 0xFF00FF
_SAMPLE_PIXELS = 1 << 17
_SOFT_FROM_COLOURS, _APART_LEVELS = 16, 32
LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True)
class SolidRule:
    kind: str = "auto"
    values: tuple[int, ...] = ()
    """One threshold, or colours as 0xRRGGBB, or palette indices, according to `kind`."""

    @staticmethod
    def parse(text: str) -> SolidRule:
        name, colon, rest = text.partition(":")
        kind = choose("solid rule", _OTHER_SPELLINGS.get(name.lower(), name), RULE_KINDS)
        words = [word.strip() for word in rest.split(",")] if colon else []
        if kind in THRESHOLD_KINDS and len(words) <= 1:
            return SolidRule(kind, (_byte("a threshold", words[0]) if words else HALF,))
        if (kind == "key" and len(words) == 1) or (kind == "colour" and words):
            return SolidRule(kind, tuple(_colour(word) for word in words))
        if kind == "index" and words:
            return SolidRule(kind, tuple(_byte("a palette index", word) for word in words))
        if kind == "auto" and not words:
            return SolidRule()
        example = {"auto": "", "key": ":#ff00ff", "colour": ":#000000,#804020", "index": ":1,2"}
        raise InputError(f"'{text}' is not a rule; write it like {kind}{example.get(kind, ':128')}")

    def __str__(self) -> str:
        if not self.values or (self.kind in THRESHOLD_KINDS and self.values == (HALF,)):
            return self.kind
        form = "#{:06x}" if self.kind in ("key", "colour") else "{}"
        return f"{self.kind}:{','.join(form.format(value) for value in self.values)}"

    def solid_pixels(self, picture: Picture) -> Bits:
        if self.kind == "index" and not picture.has_palette:
            raise InputError(f"the rule {self} needs a palette, and this image has none")
        if picture.table is None:
            return pixels_where(picture.image, self._test)
        # With a table, the rule need judge only 256 colours.
        if self.kind == "index":
            verdicts = np.isin(np.arange(256), self.values)
        else:
            verdicts = self._test(Image.fromarray(picture.table[None]))[0]
        return pixels_where(picture.image, partial(_look_up, verdicts))

    def _test(self, strip: Image.Image) -> Bits:
        if self.kind == "alpha":
            return _alpha_at_least(strip, self.values[0])
        if self.kind in ("dark", "light"):
            luma = np.asarray(strip.convert("L"))
            chosen = luma < self.values[0] if self.kind == "dark" else luma >= self.values[0]
        else:
            chosen = _has_colour(strip, self.values)
            if self.kind == "key":
                chosen = ~chosen
        # A clear pixel may hide any colour.
        return chosen if strip.mode == "RGB" else chosen & _alpha_at_least(strip, HALF)


def _look_up(verdicts: Bits, strip: Image.Image) -> Bits:
    changes = np.flatnonzero(verdicts[1:] != verdicts[:-1]) + 1
    values = np.asarray(strip)
    if len(changes) > 4:
        return verdicts.take(values)
    # Most rules change their verdict once or twice along the table; comparing is then far quicker.
    found = np.full(values.shape, verdicts[0])
    for first in changes.tolist():
        found ^= values >= first
    return found


def _alpha_at_least(strip: Image.Image, threshold: int) -> Bits:
    if strip.mode == "RGB":
        return np.ones((strip.height, strip.width), np.bool_)
    return np.asarray(strip.getchannel("A")) >= threshold


def _has_colour(strip: Image.Image, colours: tuple[int, ...]) -> Bits:
    if strip.mode == "LA":
        strip = strip.convert("RGBA")
    data = strip.tobytes("raw", "RGBX" if strip.mode == "RGB" else "RGBA")
    pixels = np.frombuffer(data, "<u4").reshape(strip.height, -1) & 0xFFFFFF
    found = np.zeros(pixels.shape, np.bool_)
    for colour in colours:
        found |= pixels == int.from_bytes(colour.to_bytes(3, "big"), "little")
    return found


def _byte(what: str, word: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", word):
        raise InputError(f"{what} is a whole number from {limits.THRESHOLD}, not '{word}'")
    return int(limits.THRESHOLD.check(what, int(word)))


def _colour(word: str) -> int:
    if not re.fullmatch(r"#?[0-9a-fA-F]{6}", word):
        raise InputError(f"a colour is written #RRGGBB, not '{word}'")
    return int(word.removeprefix("#"), 16)


class RuleGuess(NamedTuple):
    rule: SolidRule
    reason: str
    is_toss_up: bool = False
    """Whether the opposite is as likely: of two flat shades, either may be the road."""


def guess_rule(picture: Picture) -> RuleGuess:
    """The `auto` rule: a guess at what a game would call solid, and the reason for it."""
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

    luma = sample[..., :3] @ LUMA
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
        others, counts = np.unique(colours[colours != background], return_counts=True)
        is_plain = bool(counts.max() > 0.9 * counts.sum())
        reason = "one flat colour runs along the border"
        free, solid = (luma[colours == each][0] for each in (background, others[counts.argmax()]))
        # A key would take all of a soft edge for solid, and make it ragged.
        if is_plain and len(others) > _SOFT_FROM_COLOURS and abs(free - solid) > _APART_LEVELS:
            halfway = SolidRule("dark" if solid < free else "light", (round((free + solid) / 2),))
            return RuleGuess(halfway, f"{reason}, with a soft edge", is_toss_up=True)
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
