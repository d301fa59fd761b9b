"""What a teacher's lesson becomes on the web and in the window."""

import re
from html import unescape

import pytest

from tests.helpers import HEAD
from visualizer import InputError, record
from visualizer.tutorials.guide import Guide
from visualizer.workspace.workspace import Workspace


@pytest.fixture
def lesson(tmp_path):
    def write(text):
        (path := tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def html_of(lesson):
    def body(text):
        whole = record(lesson(f"version = 1\n{text}"))[0].read_text(encoding="utf-8")
        return whole[whole.index("<main") : whole.index("</main>")]

    return body


def test_a_page_of_text_has_its_title_its_links_and_its_try_as_typed(html_of):
    html = html_of(
        '[[page]]\ntitle = "A <b>"\ntry = "Think."\n'
        'text = "[See](https://example.org/?a&b) [no](javascript:x) `a<b`"'
    )
    assert "<collision-figure" not in html
    assert "<h2>A &lt;b&gt;</h2>" in html
    assert re.findall(r'<a href="(.*?)">', html) == ["https://example.org/?a&amp;b"]
    assert "[no](javascript:x) <code>a&lt;b</code>" in html
    assert '<div class="cv-try"><p>Think.</p></div>' in html


@pytest.mark.parametrize(
    ("glossary", "explained"),
    [
        ("", {"mask", "chord"}),
        ("glossary = false", set()),
        ('[glossary]\nHill = "A bump."\nchord = false', {"mask", "hill"}),
    ],
)
def test_which_words_are_explained(html_of, glossary, explained):
    html = html_of(f'{glossary}\n[[page]]\ntext = "Masks, a [normal]() hill and a chord."')
    assert set(re.findall(r'cv-term" href="#(\w+)"', html)) == explained
    assert set(re.findall(r'<dt id="(\w+)"', html)) == explained
    assert " normal " in html


def test_exported_code_follows_the_pages_convention(html_of):
    pages = (f'[[page]]\ntext = "x"\nexport = "lua"\n{c}\n' for c in ("", 'convention = "godot"'))
    usual, own = (
        unescape(code) for code in re.findall(r"(?s)<pre>.*?</pre>", html_of("".join(pages)))
    )
    assert ("godot_normal" in usual, "godot_normal" in own) == (False, True)


def test_a_try_that_names_no_control_of_its_figure_gives_the_command(lesson):
    page = '[[page]]\ntext = "x"\nhide = ["detectors"]\nvary.radius = [8]\ntry = "{}"\n'
    path = lesson(HEAD + page.format("Raise the Radius.") + page.format("Raise the Step."))
    html = record(path)[0].read_text(encoding="utf-8")
    assert re.findall(r"<code>(collision-visualizer .*?)</code>", html) == [
        "collision-visualizer mine.toml --page 2"
    ]


@pytest.mark.parametrize("more", ["", '[[page]]\ntext = "y"\nscene = "sample:scenes/gap.toml"'])
def test_a_new_window_can_open_at_a_page_of_text(lesson, more):
    guide = Guide(Workspace())
    guide.open(lesson(f'version = 1\n[[page]]\ntext = "x"\n{more}'))
    assert (guide.lesson.name, guide.page_index) == ("mine", 0)
    assert guide.workspace.mode.title().endswith("gap.toml" if more else ".png")


def test_out_names_the_file_or_its_folder(lesson, tmp_path):
    path = lesson('version = 1\n[[page]]\ntext = "x"')
    assert record(path, tmp_path / "week.html") == [tmp_path / "week.html"]
    assert record(path, tmp_path / "week") == [tmp_path / "week" / "mine.html"]


@pytest.mark.parametrize(
    ("table", "hint"),
    [("[[pages]]", "'page'"), ("[[figures]]", "'figure'"), ("[page]", r"\[\[page\]\]")],
)
def test_a_misspelt_table_gets_a_hint(lesson, table, hint):
    with pytest.raises(InputError, match=hint):
        record(lesson(f'version = 1\n{table}\ntext = "x"'))
