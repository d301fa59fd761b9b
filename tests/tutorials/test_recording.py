import numpy as np
import pytest
from PIL import Image

from tests.helpers import HEAD, HILLS, SCENES, frames_of, texts_of
from visualizer import InputError, record
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.style import THEMES
from visualizer.tutorials.guide import Guide
from visualizer.workspace.workspace import Workspace

LIGHT = THEMES["light"]


def has_colour(pixels, colour):
    return (pixels == colour).all(axis=2).sum() > 40


@pytest.mark.slow
def test_every_format_gives_the_same_bytes_twice(board):
    path = board(
        *(f'out = "f.{kind}"\nsize = [240, 240]' for kind in ("png", "svg", "gif", "apng", "webp"))
    )
    written = record(path)
    assert len(written) == 5
    assert record(path, check=True) == []
    for file in written[2:]:
        frames = frames_of(file)
        assert len(frames) > 10
        assert not has_colour(frames[0][0], LIGHT.normal)
        assert has_colour(frames[-1][0], LIGHT.normal)
        assert frames[-1][1] >= 2000


@pytest.mark.slow
def test_a_gif_is_small_and_does_not_flicker(board):
    (file,) = record(board('out = "f.gif"\nprevious = "tilted"'))
    frames = frames_of(file)
    assert file.stat().st_size < 1_000_000
    assert all((pixels[:, -80:] == frames[0][0][:, -80:]).all() for pixels, _ in frames)


def test_check_names_the_stale_and_writes_nothing(board, cli, tmp_path):
    record(board('out = "a.png"', 'out = "b.png"'))
    before = (tmp_path / "b.png").read_bytes()
    outcome = cli(
        "record", board('out = "a.png"', 'out = "b.png"\nradius = 12', 'out = "c.svg"'), "--check"
    )
    assert (outcome.status, [line[-5:] for line in outcome.out.splitlines()]) == (
        1,
        ["b.png", "c.svg"],
    )
    assert (tmp_path / "b.png").read_bytes() == before
    assert not (tmp_path / "c.svg").exists()


def test_crop_and_zoom_give_whole_crisp_pixels(board):
    fields = (
        'out = "f.png"\ncrop = [230, 160, 20, 16]\nzoom = 5\nview = "art"\nat = false\n'
        "transparent = true"
    )
    pixels = frames_of(record(board(fields))[0])[0][0]
    source = (
        np.asarray(Image.open(HILLS).convert("RGBA"))[160:176, 230:250].repeat(5, 0).repeat(5, 1)
    )
    assert (pixels[..., 3] == source[..., 3]).all()
    assert (pixels[source[..., 3] > 0] == source[source[..., 3] > 0]).all()


def test_size_holds_with_a_strip_and_captions(board):
    fields = (
        'out = "f.png"\nsize = [500, 300]\nscale = 2\ncaption = "x"\n'
        'strip = [{ radius = 4, caption = "a" }, { radius = 9 }]'
    )
    assert frames_of(record(board(fields))[0])[0][0].shape[:2] == (600, 1000)


def test_a_transparent_gif_leaves_no_trails(board):
    (file,) = record(
        board(
            'out = "f.gif"\ntransparent = true\nprevious = "tilted"\nsize = [240, 240]\n'
            'hide = ["grid"]'
        )
    )
    (still,) = record(
        board(
            'out = "f.png"\ntransparent = true\nprevious = "tilted"\nsize = [240, 240]\n'
            'hide = ["grid"]'
        )
    )
    assert ((frames_of(file)[-1][0][..., 3] > 0) == (frames_of(still)[0][0][..., 3] >= 128)).all()


def test_captions_quote_values_and_stay_text(board, tmp_path):
    caption = (
        'caption = "<b>{tests} & {normal_deg:.2f}</b> {{x}} {a, b} [l](u) \\u0001"\nalt = "</svg>*"'
    )
    record(board(f'out = "my f.svg"\nprevious = 114.5\n{caption}'), markdown=tmp_path / "page.md")
    texts = texts_of(tmp_path / "my f.svg")
    assert {"</svg>*", "normal 116.5°"} < set(texts)
    assert texts[-1].startswith("<b>5 & 116.50</b> {x} {a, b}")
    page = (tmp_path / "page.md").read_text(encoding="utf-8")
    assert "![&lt;/svg&gt;\\*](my%20f.svg)" in page
    assert "\\[l\\](u)" in page


def test_numbered_frames(board):
    names = [
        p.name
        for p in record(
            board('out = "run/t##.png"\nscene = "sample:scenes/gap.toml"\nticks = [2, 4]')
        )
    ]
    assert names == ["t01.png", "t02.png", "t03.png"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ('out = "../x.png"', "leave the output folder"),
        ('out = "/x.png"', "leave the output folder"),
        ("out = 'C:\\x.png'", "leave the output folder"),
        ('out = "link/x.png"', "link leads it out"),
        ('out = "GOOD.png"', "writes the same file"),
        ('out = "x.jpg"', "must end in"),
        ('out = "level.png"\nimage = "LEVEL.PNG"', "would be lost"),
        ('out = "x.png"\nradus = 3', "Did you mean 'radius'"),
        ('out = "x.png"\nimage = "no.png"', "image: .*no such file"),
        ('out = "x.png"\ncaption = "{nromal}"', "caption: .*Did you mean 'normal'"),
        ('out = "x.png"\nat_step = 999', "at_step"),
        ('out = "x.png"\nsize = [99999, 40]', "size must be from"),
        ('out = "x.png"\nzoom = 256\nscale = 4', "limit is 8,192"),
        ('out = "x.gif"\nscene = "sample:scenes/gap.toml"\nticks = 9000000', "limit"),
        ('out = "x.png"\nscene = "sample:scenes/gap.toml"\nbody = "herp"', "Did you mean 'hero'"),
        ('out = "x.png"\nstrip = [{ radius = 0 }]', "strip cell 1: radius"),
        ('out = "x.html"\nvary = { radius = [4, 0] }', "vary: radius must be from"),
        ('out = "x.html"\nvary = { raduis = [4] }', "Did you mean 'radius'"),
        ('out = "x.html"\nvary = { radius = [] }', "must be a list"),
        ('out = "x.html"\nvary = { radius = { from = 1, to = 1e9 } }', "limit is 64"),
        (
            'out = "x.gif"\nvary = { radius = { from = 1, to = 9 }, step = { from = 1, to = 9 } }',
            "81 variants",
        ),
        ('out = "x.png"\nmarks = [{ text = "a" }]', "marks 1: the field 'at' is missing"),
    ],
)
def test_a_bad_figure_is_named_before_anything_is_written(board, tmp_path, fields, message):
    (tmp_path / "link").symlink_to(tmp_path.parent)
    (tmp_path / "level.png").write_bytes(HILLS.read_bytes())
    with pytest.raises(InputError, match=f"board.toml: figure 2 .*{message}"):
        record(board('out = "good.png"', fields))
    assert not (tmp_path / "good.png").exists()


def test_the_figure_flag(cli, tmp_path):
    assert (
        cli(
            "probe", HILLS, "--at", "240,170", "--at", "58,177", "--figure", tmp_path / "p.svg"
        ).status
        == 0
    )
    assert sum(text.startswith("normal") for text in texts_of(tmp_path / "p.svg")) == 2
    assert cli("run", SCENES / "gap.toml", "--ticks", 4, "--figure", tmp_path / "r.gif").status == 0
    assert len(frames_of(tmp_path / "r.gif")) == 4


def test_an_added_view_comes_back_whatever_the_defaults(board):
    path = board('out = "first.png"  # mine', head=HEAD + "radius = 20\nprevious = 5\nzoom = 3\n")
    guide = Guide(Workspace())
    workspace = guide.workspace
    guide.open(HILLS)
    workspace.probe.change(at=Vec(150, 208))
    workspace.probe.playhead.seek_step(9)
    before = workspace.probe.result
    guide.add_to_storyboard(path)
    guide.open(SCENES / "responses.toml")
    workspace.scene.editor.select(2)
    workspace.scene.editor.change_selected(name="renamed")
    workspace.scene.playhead.go_to_phase("pairs")
    caption = workspace.mode.caption()
    guide.add_to_storyboard(path)

    fresh = Guide(Workspace())
    fresh.open(path)
    fresh.show_figure(1)
    assert (fresh.workspace.probe.result, fresh.workspace.probe.playhead.steps.index) == (before, 9)
    fresh.show_figure(2)
    assert fresh.workspace.mode.caption() == caption
    assert "# mine" in path.read_text(encoding="utf-8")
    assert len(record(path)) == 3


def test_a_lesson_gives_the_users_settings_back():
    guide = Guide(Workspace())
    guide.open(HILLS)
    guide.workspace.change_search(radius=11)
    guide.start(guide.lessons[1])
    assert (guide.workspace.preferences.search.radius, guide.own_preferences.search.radius) == (
        1.5,
        11,
    )
    guide.open(HILLS)
    assert (guide.lesson, guide.workspace.preferences.search.radius) == (None, 11)
    assert not guide.workspace.preferences.hidden


def test_a_storyboard_built_in_the_window_is_rebuilt_at_a_new_radius(tmp_path):
    guide, path = Guide(Workspace()), tmp_path / "post.toml"
    workspace = guide.workspace
    guide.open(HILLS)
    workspace.canvas.box = Box(0, 0, 120, 90)
    workspace.probe.place(Vec(240, 160), snap=True)
    for radius, suffix in ((12, ".png"), (5, ".svg"), (12, ".gif")):
        workspace.change_search(radius=radius)
        guide.add_to_storyboard(path, suffix, caption="r {radius}")
    path.write_text(path.read_text() + "RADIUS = 12  # mine\n")
    assert guide.search_changes == {}
    workspace.change_search(radius=20)
    guide.change_all_figures()
    assert [figure.fields["radius"] for figure in guide.storyboard.figures] == [20, 5, 20]
    assert "RADIUS = 20  # mine" in path.read_text()
    assert record(path, check=True) == []

    guide.show_figure(1)
    workspace.probe.place(Vec(60, 170), snap=True)
    guide.update_figure()
    view = guide.storyboard.figures[1].fields
    assert (view["at"], view["caption"]) == (workspace.probe.result.point, "r {radius}")
    assert [stale.name for stale in record(path, check=True)] == ["hills-1.svg"]
