"""The rules that say which pixels of a picture are solid."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError, choose
from visualizer.masks.picture import Bits, Picture, pixels_where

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
