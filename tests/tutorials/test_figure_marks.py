"""What an author adds to a figure: marks, larger text, code, and settings that vary."""

import re
import weakref
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.helpers import DATA, HEAD, HILLS, frames_of, texts_of
from visualizer import InputError, record
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw import drawing
from visualizer.figures.draw.encoders import painted
from visualizer.figures.draw.png_painter import paint_image
from visualizer.figures.draw.style import THEMES
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.guide import Guide
from visualizer.tutorials.lessons import bundled_lessons, glossary
from visualizer.tutorials.outputs import Output
from visualizer.tutorials.prose import pieces_of
from visualizer.tutorials.storyboard import read_storyboard
from visualizer.workspace.workspace import Workspace


def film_of(path):
    (figure,) = read_storyboard(path).figures
    return Output(figure_of(figure.fields), Path(figure.out)).film


def marks_of(film, index=-1, kind=drawing.Text):
    return [m for pane in film.drawing(index).panes for m in pane.marks if isinstance(m, kind)]


def test_marks_are_in_frame_and_outlast_hidden_labels(board):
    marks = 'marks = [{ at = [200, 150], to = [239, 169], text = "a {far} <label>" }]'
    (file,) = record(board(f'out = "f.svg"\nhide = ["labels", "legend"]\nalt = ""\n{marks}'))
    assert texts_of(file) == ["a {far} <label>"]


def test_marks_placed_by_hand_are_saved_and_come_back(board):
    guide, path = Guide(Workspace()), board('out = "f.png"')
    workspace = guide.workspace
    guide.open(path)
    workspace.marking.is_on = True
    workspace.press(Vec(100, 400))
    workspace.drag(Vec(200, 450))
    workspace.release()
    workspace.marking.set_text(0, 'say "é"')
    (placed,) = workspace.canvas.marks
    guide.update_figure()
    guide.open(HILLS)
    assert workspace.canvas.marks == []
    guide.show_figure(0)
    assert (workspace.canvas.marks, placed.to.x > placed.at.x) == ([placed], True)


def test_text_size_reaches_labels_and_captions(board):
    usual, large = (
        {m.text: m.size for m in marks_of(film_of(board(f'out = "f.png"\ncaption = "c"\n{size}')))}
        for size in ("", "text_size = 25")
    )
    assert [large[text] / usual[text] for text in ("chord", "c")] == [2, 2]


def test_the_code_stands_beside_the_picture_with_its_line_lit(board):
    film = film_of(board('out = "f.png"\nshow = ["code"]\nat_step = "chord"'))
    picture, code = film.drawing(0).panes
    lit, *lines = code.marks
    assert picture.box.right == code.box.left
    assert [line.text for line in lines if lit.boxes[0].contains(line.box.centre)] == [
        "chord = line between the two"
    ]


def test_an_animation_plays_through_a_setting_in_one_frame(board):
    film = film_of(board('out = "f.gif"\nvary = { radius = { from = 2, to = 24, by = 2 } }'))
    assert film.captions == [f"radius {radius}" for radius in range(2, 25, 2)]
    small, large = (max(d.radius for d in marks_of(film, i, drawing.Disc)) for i in (2, 11))
    assert large == pytest.approx(4 * small)


def test_a_still_sets_its_variants_side_by_side_and_a_rule_can_vary(board):
    fields = 'scene = "sample:scenes/narrow-gap.toml"\ntick = 8\nvary = { light_touch = [0, 7] }'
    film = film_of(board(f'out = "f.png"\n{fields}', head="version = 1\n"))
    assert [round(shot.mode.values()["y"]) for shot in film.takes[0]] == [64, 50]
    assert {"light touch 0", "light touch 7"} < {mark.text for mark in marks_of(film)}


def test_every_cell_of_a_small_strip_has_both_detectors():
    film, theme = film_of(DATA / "faults" / "small-strip.toml"), THEMES["light"]
    cells = [
        pane
        for pane in film.drawing(0).panes
        if any(isinstance(m, drawing.Raster) for m in pane.marks)
    ]
    fills = [{mark.fill for mark in cell.marks if isinstance(mark, drawing.Path)} for cell in cells]
    assert [{theme.left, theme.right} <= found for found in fills] == [True] * 4


def test_a_phase_figure_has_a_large_body_and_one_number(board):
    fields = 'out = "f.png"\nscene = "sample:scenes/corner.toml"\nphase = "horizontal"'
    film = film_of(board(fields, head="version = 1\n"))
    body = max(
        Box.enclosing(p.points).height
        for p in marks_of(film, 0, drawing.Path)
        if p.stroke == THEMES["light"].normal
    )
    assert body > film.size.y / 4
    assert [mark.text for mark in marks_of(film) if re.search(r"\d", mark.text)] == ["left 8"]


def test_an_svg_needs_no_font_unless_roboto_lacks_a_letter(board):
    (file,) = record(board('out = "f.svg"\ncaption = "地面"'))
    root = ElementTree.parse(file).getroot()
    visible = [t.text for t in root.findall(".//{*}text") if t.get("fill-opacity") != "0"]
    assert visible == ["地面"]
    defined = {f"#{path.get('id')}" for path in root.findall("{*}defs/{*}path")}
    assert {use.get("href") for use in root.findall(".//{*}use")} == defined != set()


@pytest.mark.parametrize("kind", ["apng", "webp", "gif"])
@pytest.mark.parametrize("transparent", ["false", "true"])
def test_streamed_frames_read_back_as_they_were_drawn(board, kind, transparent):
    fields = 'size = [120, 120]\nvary = { radius = [4, 4, 9, 6] }\ncaption = ""'
    path = board(f'out = "f.{kind}"\ntransparent = {transparent}\n{fields}')
    film, frames = film_of(path), frames_of(record(path)[0])
    assert sum(ms for _, ms in frames) == sum(film.milliseconds)
    for (pixels, _), index in zip(frames, (0, 2, 3), strict=True):
        drawn = np.asarray(painted(film, index).convert("RGBA")).astype(int)
        assert np.abs(pixels - drawn)[drawn[..., 3] == 255].max() <= (64 if kind == "gif" else 0)


@pytest.mark.parametrize("kind", ["apng", "webp", "gif"])
def test_an_animation_holds_only_a_few_frames(board, monkeypatch, kind):
    alive, most = [], []

    def paint(*arguments):
        alive.append(weakref.ref(image := paint_image(*arguments)))
        most.append(sum(ref() is not None for ref in alive))
        return image

    monkeypatch.setattr("visualizer.figures.draw.encoders.paint_image", paint)
    record(board(f'out = "f.{kind}"\nsize = [64, 64]\nprevious = "tilted"'))
    assert max(most) < 10 < len(most) / 3


def test_without_ffmpeg_a_video_is_refused_first_with_the_way_to_get_it(
    board, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"figure 2 .*winget install ffmpeg"):
        record(board('out = "a.png"', 'out = "b.mp4"'))
    assert not (tmp_path / "a.png").exists()


def test_a_page_is_small_whole_and_the_same_twice(board):
    path = board(
        'out = "f.html"\nprevious = "tilted"\nvary = { radius = [4, 8, 12, 16], step = [2, 4, 8] }'
    )
    (file,) = record(path)
    assert file.stat().st_size < 600_000
    assert not re.search(r"https?:|\bsrc=", file.read_text(encoding="utf-8"))
    assert record(path, check=True) == []


def test_a_lesson_becomes_a_page_and_its_words_stay_text(tmp_path, cli):
    words = "A mask, </script><b> & $x"
    lesson = f'{HEAD}title = "{words}"\n[[page]]\ntext = "{words}"\ntry = "{words}"\nexport = "lua"'
    (tmp_path / "mine.toml").write_text(lesson)
    assert cli("record", tmp_path / "mine.toml").status == 0
    html = (tmp_path / "mine.html").read_text(encoding="utf-8")
    assert ("<b>" in html, html.count("</script>")) == (False, 2)
    assert all(part in html for part in ('href="#mask"', 'id="mask"', "function surface_normal"))


def test_every_term_of_the_glossary_is_used_by_a_lesson():
    pages = (page for lesson in bundled_lessons() for page in lesson.pages)
    used = {piece.term for page in pages for piece in pieces_of(page.text, glossary())}
    assert glossary().keys() - used == set()
