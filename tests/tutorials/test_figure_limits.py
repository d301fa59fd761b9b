"""How long a figure may be. Each is planned and not drawn, as planning is what checks it."""

import pytest

from visualizer import InputError
from visualizer.core import limits
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.outputs import Output
from visualizer.tutorials.storyboard import read_storyboard

SCENE = 'scene = "sample:scenes/gap.toml"\nsize = [64, 64]\n'


@pytest.fixture
def frames_of(board, tmp_path):
    def plan(out, fields):
        (entry,) = read_storyboard(board(f'out = "{out}"\n{fields}', head="version = 1\n")).figures
        film = Output(figure_of(entry.fields), tmp_path / out).film
        return [film.leads[take].frames[index] for take, index in film.frames]

    return plan


@pytest.mark.slow
def test_a_web_page_takes_ten_thousand_frames(frames_of):
    frames = frames_of("f.html", f"{SCENE}ticks = 10000")
    assert [frame.tick for frame in frames] == list(range(1, 10_001))


def test_a_web_page_is_not_held_to_the_limit_of_an_animation(frames_of, monkeypatch):
    monkeypatch.setattr(limits, "FRAMES", 20)
    assert [frame.tick for frame in frames_of("f.html", f"{SCENE}ticks = 120")] == [*range(1, 121)]


@pytest.mark.parametrize(
    ("out", "fields", "message"),
    [
        ("f.gif", "ticks = 4002", "2,002 frames, over the limit of 2,000"),
        ("f##.png", "ticks = 4002", "over the limit of 2,000"),
        ("f.html", "ticks = 20002", "10,002 frames, over the limit of 10,000"),
        ("f.gif", "ticks = 6000000\npace = 20", "over the limit of 5,000,000"),
    ],
)
def test_one_that_is_too_long_is_refused(frames_of, out, fields, message):
    with pytest.raises(InputError, match=message):
        frames_of(out, f"{SCENE}tick = 1\n{fields}")


def test_a_pages_variants_share_its_frames(frames_of, monkeypatch):
    monkeypatch.setattr(limits, "WEB_FRAMES", 150)
    fields = f"{SCENE}ticks = 120\nvary.light_touch = "
    assert len(frames_of("f.html", f"{fields}[0, 7]")) <= 150
    with pytest.raises(InputError, match="frames in all are over the limit of 150"):
        frames_of("f.html", f"{fields}[0, 5, 7]")


def test_a_thinned_page_keeps_every_bounce(frames_of, monkeypatch):
    ball = 'image = "sample:hills.png"\nfrom = [200, 70]\n'
    ball += "velocity = [1, 0]\ngravity = 0.5\nrestitution = 0.7\nduration = 200"
    bounces = {frame.tick for frame in frames_of("f.html", ball) if frame.mark}
    monkeypatch.setattr(limits, "WEB_FRAMES", 101)
    thinned = [frame.tick for frame in frames_of("f.html", ball)]
    assert (len(thinned), {tick % 2 for tick in bounces}) == (101, {0, 1})
    assert bounces < set(thinned)
