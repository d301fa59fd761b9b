"""What a teacher's lesson becomes on the web and in the window."""

import re
import shutil
import zipfile
from html import unescape

import pytest

from tests.helpers import HEAD, SAMPLES
from visualizer import InputError, record
from visualizer.tutorials import prose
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
    assert "<figure" not in html
    assert "<h2>A &lt;b&gt;</h2>" in html
    assert re.findall(r'<a href="(.*?)">', html) == ["https://example.org/?a&amp;b"]
    assert "[no](javascript:x) <code>a&lt;b</code>" in html
    assert '<div class="cv-try"><p>Think.</p></div>' in html


@pytest.mark.parametrize(
    ("glossary", "explained"),
    [
        ("", {"mask", "chord"}),
        ("glossary = false", set()),
        ('[glossary]\nHill = "A bump."\nchord = false', {"mask", "Hill"}),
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


def recorded(path):
    """The files, and what `record` says."""
    said = []
    return record(path, warn=said.append), "\n".join(said)


@pytest.mark.parametrize(
    ("text", "html", "plain"),
    [
        ("[a](https://x.org/A_(b))", '<a href="https://x.org/A_(b)">a</a>', "a"),
        ("**So** _it_ is", "<strong>So</strong> <em>it</em> is", "So it is"),
        ("v - 2*dot(v,n)*n, x_a_b", "v - 2*dot(v,n)*n, x_a_b", "v - 2*dot(v,n)*n, x_a_b"),
        ("- one\n- two", "<ul><li>one</li><li>two</li></ul>", "• one\n• two"),
        ("a\nb", "a<br />b", "a\nb"),
        ("<img src=x> <!-- c -->", "&lt;img src=x&gt; &lt;!-- c --&gt;", "<img src=x> <!-- c -->"),
        ("[a](JavaScript:x)", "[a](JavaScript:x)", "[a](JavaScript:x)"),
        ("[a](&#106;avascript:x)", "[a](javascript:x)", "[a](javascript:x)"),
        ("```\nif a >\n  b\n```", "<code>if a &gt;\n  b\n</code>", "if a >\n  b"),
    ],
)
def test_text_is_markdown_on_the_web_and_in_the_window(text, html, plain):
    assert html in prose.html_of(text, {}).replace("<br>", "<br />")
    assert "".join(piece.words for piece in prose.pieces_of(text, {})) == plain


def test_a_term_keeps_its_case_and_an_abbreviation_is_not_a_word(html_of):
    terms = '[glossary]\nSAT = "A theorem."\nNormal = "Ours."'
    html = html_of(f'{terms}\n[[page]]\ntext = "We sat down to SAT, and a normal."')
    assert re.findall(r'cv-term" href="#(\w+)" title="(.*?)">(\w+)', html) == [
        ("SAT", "A theorem.", "SAT"),
        ("Normal", "Ours.", "normal"),
    ]
    assert re.findall(r"<dt .*?>(\w+)", html) == ["Normal", "SAT"]


@pytest.mark.parametrize(
    ("line", "is_a_setting"),
    [
        ("radius = 8", True),
        ('theme = "dark"', True),
        ("snap = false", True),
        ('image = "my hills.png"', True),
        ('title = "Week three"', True),
        ('image = "A grid of pixels."', False),
        ("radius = false", False),
    ],
)
def test_a_setting_under_the_glossary_gets_a_warning(lesson, line, is_a_setting):
    path = lesson(f'version = 1\n[glossary]\n{line}\n[[page]]\ntext = "An image, and its radius."')
    assert ("looks like a setting" in recorded(path)[1]) == is_a_setting


def test_only_its_author_says_that_a_try_needs_the_program_and_record_says_which(lesson):
    pages = '[[page]]\ntext = "x"\ntry = "Move the slider."\n' * 2 + "needs_program = true\n"
    (page, files, wheel), said = recorded(lesson(f"version = 1\n{pages}"))
    html = page.read_text(encoding="utf-8")
    assert re.findall(r"<code>(collision-visualizer .*?)</code>", html) == [
        "collision-visualizer mine.toml --page 2"
    ]
    assert "need the program: page 2. Tries to do on the web: page 1." in said
    assert all(f'<a href="{each.name}" download>' in html for each in (files, wheel))
    with zipfile.ZipFile(wheel) as archive:
        assert archive.testzip() is None
        assert {"visualizer/cli/__init__.py", "visualizer/samples/hills.png"} < {
            *archive.namelist()
        }
    assert record(page.with_suffix(".toml"), check=True, warn=str) == []
    (page, _), _ = recorded(lesson(f'version = 1\nprogram = "https://example.org/get"\n{pages}'))
    assert '<a href="https://example.org/get">' in page.read_text(encoding="utf-8")


def test_a_reader_can_open_the_lesson_from_the_files_beside_its_page(tmp_path):
    for folder in ("art", "week"):
        (tmp_path / folder).mkdir()
    shutil.copy(SAMPLES / "keyed-sprite.png", tmp_path / "art" / "hill.png")
    (tmp_path / "week" / "answers.txt").write_text("Not for the class")
    page = '[[page]]\ntext = "x"\ntry = "y"\nneeds_program = true\nimage = "../art/hill.png"'
    (path := tmp_path / "week" / "one.toml").write_text(
        f'version = 1\nprogram = "https://a.b"\n{page}'
    )
    html, files = record(path, tmp_path / "site")
    with zipfile.ZipFile(files) as archive:
        assert archive.namelist() == ["art/hill.png", "week/one.toml"]
        archive.extractall(tmp_path / "reader")
    assert "collision-visualizer week/one.toml --page 1" in html.read_text(encoding="utf-8")
    (guide := Guide(Workspace())).open(tmp_path / "reader" / "week" / "one.toml")
    assert guide.workspace.mode.title() == "hill.png"


def test_markdown_that_a_lesson_lacks_gets_a_warning(lesson):
    said = recorded(lesson('version = 1\n[[page]]\ntext = "![a](b.png)\\n\\n|a|\\n|-|\\n|1|"'))[1]
    assert re.findall(r"cannot hold (.*)\.", said) == ["a picture", "a table"]


GOAL = '[[page]]\ntext = "x"\ntry = "y"\nhide = ["detectors"]\nvary.radius = [4, 8]\ngoal = {}'


@pytest.mark.parametrize(
    ("goal", "warning"),
    [
        ("{ radius = 4 }", []),
        ("{ Radius = [3, 4], normal_deg = { from = 90 } }", []),
        ("{ radius = { to = 8 } }", ["its goal is met as the page opens."]),
        (
            "{ radius = { from = 9 } }",
            ["no control of its figure reaches its goal. It opens with radius = 8.0."],
        ),
    ],
)
def test_a_goal_must_be_within_reach_and_not_yet_reached(lesson, goal, warning):
    assert re.findall(r"page 1: (.*)", recorded(lesson(HEAD + GOAL.format(goal)))[1]) == warning


def test_a_misspelt_goal_gets_a_hint(lesson):
    with pytest.raises(InputError, match=r"page 1: goal: .* Did you mean 'radius'"):
        record(lesson(HEAD + GOAL.format("{ raduis = 4 }")))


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
