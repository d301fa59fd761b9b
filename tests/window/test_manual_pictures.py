"""Each picture of the manual is what the product draws today. `screenshots.build` renews them."""

import io
import re
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageFilter, ImageSequence

from screenshots.build import FOLDER, WINDOWS, photograph_window
from tests.helpers import unavailable
from visualizer.core.saving import holds
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.outputs import Output
from visualizer.tutorials.storyboard import read_storyboard
from visualizer.window.launch import NoWindowError, lacks_display

BOARD = read_storyboard(FOLDER / "storyboard.toml")
STALE = "is stale; run python -m screenshots.build"


def looks_the_same(one, other):
    """Other library versions smooth an edge a little differently; a changed digit shows."""
    if one.size != other.size:
        return False
    soft = [picture.convert("RGB").filter(ImageFilter.BoxBlur(1)) for picture in (one, other)]
    return max(high for _, high in ImageChops.difference(*soft).getextrema()) < 32


@pytest.mark.parametrize("figure", BOARD.figures, ids=lambda figure: figure.out)
def test_a_figure(figure):
    ((path, data),) = Output(figure_of(figure.fields), FOLDER / figure.out).files()
    kept = path.read_bytes()
    if holds(path, data):
        return
    if path.suffix == ".svg":
        # The pictures inside it are compressed, which libraries do in their own ways.
        texts = (re.sub(rb"base64,[^\"]*|\r|<!-- Made by.*\n", b"", svg) for svg in (data, kept))
        assert len(set(texts)) == 1, STALE
    elif data != kept:
        new, old = (ImageSequence.all_frames(Image.open(io.BytesIO(d))) for d in (data, kept))
        assert len(new) == len(old), STALE
        assert all(map(looks_the_same, new, old)), STALE


@pytest.mark.skipif(not lacks_display(), reason="a real screen has its own size and scale")
@pytest.mark.parametrize("name", WINDOWS)
def test_a_window(name):
    try:
        picture = photograph_window(name)
    except NoWindowError as error:
        unavailable(str(error))
    assert looks_the_same(picture, Image.open(FOLDER / f"{name}.png")), STALE


def test_no_picture_is_left_without_a_source():
    built = {figure.out for figure in BOARD.figures} | {f"{name}.png" for name in WINDOWS}
    built |= {"bug.gif", "fix.gif"}
    assert {p.name for p in FOLDER.glob("*.*") if p.suffix not in (".py", ".toml")} == built


def test_one_changed_digit_is_noticed():
    fields = BOARD.figures[0].fields
    films = (Output(figure_of({**fields, "caption": text}), Path("f.png")) for text in ("18", "16"))
    assert not looks_the_same(*(Image.open(io.BytesIO(next(f.files())[1])) for f in films))
