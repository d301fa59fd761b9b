"""Figures in authors' pages, and the lessons in readers' hands, in three browser engines."""

import io
import re

import numpy as np
import pytest
from markdown_it import MarkdownIt
from PIL import Image

from tests.tutorials.lesson_tries import ON_THE_PAGE, PAGES, Drag, Press, Seek, Set
from visualizer import record
from visualizer.tutorials.fields import spoken
from visualizer.tutorials.lessons import bundled_lessons

pytestmark = pytest.mark.slow

selenium = pytest.importorskip("selenium.webdriver")
python_markdown = pytest.importorskip("markdown")
browsers = pytest.importorskip("tests.slow.browsers")
Figure, Keys = browsers.Figure, selenium.Keys
CONTROLS = "button, label, input[type=range], .cv-stage, figure"


@pytest.fixture(scope="module", params=browsers.BROWSERS)
def driver(request):
    with browsers.started(request.param) as started:
        yield started


@pytest.fixture
def visit(driver, tmp_path):
    """Opens a page, in a frame if it is given a width, as no window is as narrow as a phone."""
    with browsers.served(tmp_path) as address:

        def open_page(name, width=None):
            frame = f'<iframe src="{name}" style="border: 0; width: {width}px; height: 700px">'
            (tmp_path / "phone.html").write_text(f'<body style="margin: 0">{frame}</iframe>')
            driver.get(f"{address}/{'phone.html' if width else name}")
            if width:
                driver.switch_to.frame(0)
            browsers.wait_for_figures(driver)

        yield open_page


@pytest.fixture
def lessons(site, tmp_path):
    (tmp_path / "site").symlink_to(site)


def body_of(path):
    return re.search(r"(?s)<body>(.*)</body>", path.read_text(encoding="utf-8"))[1]


def post(folder, html):
    head = '<!doctype html><meta charset="utf-8"><body style="margin: 0">'
    (folder / "post.html").write_text(head + html, encoding="utf-8")


def keys(driver, *pressed):
    selenium.ActionChains(driver).send_keys(*pressed).perform()


# In an author's page


@pytest.fixture
def figure(board):
    fields = 'vary.method = ["linear", "gallop"]\ncaption = "One *two*\\n\\n_three_"'
    return record(board(f'out = "f.html"\n{fields}'))[0]


HOSTS = {
    "display: flex; justify-content: center; width: 700px": 700,
    "display: flex; flex-direction: column; align-items: center; width: 375px": 375,
    "display: grid; place-items: center; width: 700px": 700,
    "display: grid; grid-template-columns: 1fr 1fr; width: 900px": 450,
    "display: table; width: 375px": 375,
}


def test_a_page_places_it_like_any_block(driver, visit, figure, tmp_path):
    body = body_of(figure)
    hosts = [f'<div style="{style}">{body}</div>' for style in HOSTS]
    hosts += [f'<div style="{style}"><div>{body}</div></div>' for style in HOSTS]
    own = "main { display: grid; grid-template-columns: 100px 1fr; } "
    own += "main > * { grid-column: 2; max-width: 500px; }"
    post(tmp_path, f"{''.join(hosts)}<style>{own}</style><main>{body}</main>")
    visit("post.html")
    boxes = driver.execute_script(
        """return [...document.querySelectorAll('.cv-figure')]
          .map(host => host.shadowRoot.querySelector('figure').getBoundingClientRect().toJSON())"""
    )
    assert [round(box["width"]) for box in boxes] == [*HOSTS.values(), *HOSTS.values(), 500]
    assert (boxes[-1]["left"], max(box["height"] for box in boxes) < 1200) == (100, True)


@pytest.mark.parametrize("render", [MarkdownIt().render, python_markdown.markdown])
def test_markdown_changes_nothing_in_it(driver, visit, figure, tmp_path, render):
    looks = []
    for html in (body_of(figure), render(f"# A post\n\n{body_of(figure)}\n\nThe *end*.")):
        post(tmp_path, f'<div style="width: 700px">{html}</div>')
        visit("post.html")
        (shown := Figure(driver)).press("Back")
        looks.append((shown.shown, shown.boxes(CONTROLS)))
    assert looks[0] == looks[1]
    assert driver.find_element("css selector", "p > em").text == "end"


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("scheme", ["normal", "dark"])
@pytest.mark.parametrize("is_elsewhere", [False, True], ids=["same site", "another site"])
def test_a_transparent_figure_in_a_frame_shows_the_dark_page(
    driver, visit, board, tmp_path, theme, scheme, is_elsewhere
):
    record(board(f'out = "f.html"\ntheme = "{theme}"\ntransparent = true\nhide = ["grid"]'))
    with browsers.served(tmp_path) as other:
        source = f"{other}/f.html" if is_elsewhere else "f.html"
        page = f"html {{ background: #203; color: #eee; color-scheme: {scheme}; }}"
        frame = f'<iframe src="{source}" width="700" height="750" style="border: 0"></iframe>'
        post(tmp_path, f"<style>{page}</style>{frame}")
        visit("post.html")
        driver.switch_to.frame(0)
        browsers.wait_for_figures(driver)
        driver.switch_to.default_content()
        picture = Image.open(io.BytesIO(driver.get_screenshot_as_png())).convert("RGB")
    seen = {picture.getpixel(at) for at in ((20, 20), (600, 560))}
    if is_elsewhere and "MiniBrowser" in driver.name and (theme == "dark") != (scheme == "dark"):
        assert [max(colour) < 64 for colour in seen] == [theme == "dark"]
    else:
        assert seen == {(34, 0, 51)}


def test_in_a_low_frame_the_buttons_are_seen_with_the_picture(driver, visit, board, tmp_path):
    record(board('out = "f.html"'))
    post(tmp_path, '<iframe src="f.html" width="600" height="540"></iframe>')
    visit("post.html")
    driver.switch_to.frame(0)
    browsers.wait_for_figures(driver)
    assert max(top + height for _, top, _, height in Figure(driver).boxes("button")) <= 540


def test_a_pasted_figure_takes_no_keys_from_the_page(driver, visit, figure, tmp_path):
    post(tmp_path, figure.read_text(encoding="utf-8"))
    visit("post.html")
    before = (shown := Figure(driver)).shown
    keys(driver, Keys.LEFT)
    assert shown.shown == before
    assert (
        driver.execute_script("return getComputedStyle(document.documentElement).backgroundColor")
        == "rgba(0, 0, 0, 0)"
    )


def test_after_a_click_on_a_choice_the_arrows_step(driver, visit, figure):
    visit("f.html")
    (shown := Figure(driver)).press("gallop")
    keys(driver, Keys.LEFT)
    assert shown.shown.startswith("The chord")
    assert shown.texts("label:has(:checked)") == ["gallop"]
    keys(driver, *[Keys.TAB] * 5, Keys.LEFT)
    assert shown.texts("label:has(:checked)") == ["linear"]


# In a reader's hands

every_lesson = pytest.mark.parametrize("lesson", bundled_lessons(), ids=lambda each: each.name)
every_width = pytest.mark.parametrize("width", [None, 375], ids=["desktop", "phone"])


def do(figure, action):
    match action:
        case Press(control, times):
            for _ in range(times):
                figure.press(control)
        case Set(_, str(value)):
            figure.press(value)
        case Set(control, value) | Drag(control, value):
            figure.slide(control, spoken(value).__eq__)
        case Seek(tick):
            figure.click(figure.all(".cv-scrub")[0])
            now = int(figure.texts(".cv-place")[0].split()[-1])
            keys(figure.driver, *[Keys.RIGHT if tick > now else Keys.LEFT] * abs(tick - now))


@every_lesson
@every_width
def test_each_try_works_during_autoplay_and_no_control_moves(driver, visit, lessons, lesson, width):
    visit(f"site/{lesson.name}.html", width)
    assert not driver.execute_script("return document.documentElement.scrollWidth > innerWidth")
    for key, (action, outcome) in ON_THE_PAGE.items():
        own, index = PAGES[key]
        if own.name != lesson.name or action == Press("Copy"):
            continue
        figure, page = Figure(driver, f"#page-{index + 1} .cv-figure"), own.pages[index]
        figure.look_at(figure.all(".cv-stage")[0])
        if page.plays:
            browsers.until(driver, lambda figure=figure: figure.is_playing)
        places = figure.boxes(CONTROLS)
        assert not figure.all(".cv-reached"), key
        do(figure, action)
        assert re.search(outcome, figure.shown), key
        assert not figure.is_playing, key
        assert bool(figure.all(".cv-reached")) == bool(page.goal), key
        assert np.allclose(figure.boxes(CONTROLS), places, atol=1), key  # Scrolling rounds them.


@every_lesson
@every_width
def test_at_no_step_does_a_control_move_or_is_code_cut_off(driver, visit, lessons, lesson, width):
    visit(f"site/{lesson.name}.html", width)
    for index in (index for index, page in enumerate(lesson.pages) if page.fields):
        places, cut = Figure(driver, f"#page-{index + 1} .cv-figure").run(
            """const scrub = root.querySelector('.cv-scrub'), places = new Set();
            let cut = 0;
            for (let step = 0; step <= scrub.max; step++) {
              scrub.value = step;
              scrub.dispatchEvent(new Event('input'));
              const all = [...root.querySelectorAll(arguments[1])];
              places.add(JSON.stringify(all.map(e => e.getBoundingClientRect())));
              cut += [...root.querySelectorAll('.cv-lit')].some(e => e.scrollWidth > e.clientWidth);
            }
            return [places.size, cut]""",
            CONTROLS,
        )
        assert (places, cut) == (1, 0), index + 1


@every_width
def test_the_keys_that_tries_name_go_to_the_figure_in_view(driver, visit, lessons, width):
    pressed = {"Forwards": Keys.RIGHT, "Back": Keys.LEFT}
    named = [key for key in ON_THE_PAGE if " key)" in PAGES[key][0].pages[PAGES[key][1]].to_try]
    for key in named:
        (lesson, index), (action, outcome) = PAGES[key], ON_THE_PAGE[key]
        visit(f"site/{lesson.name}.html", width)
        other = Figure(driver, f"#page-{1 if index else 2} .cv-figure")
        other.click(other.all(".cv-sentence")[0])
        (figure := Figure(driver, f"#page-{index + 1} .cv-figure")).look_at()
        keys(driver, *[pressed[action.control]] * action.times)
        assert re.search(outcome, figure.shown), key
    assert len(named) > 10


def test_on_a_desktop_the_picture_has_most_of_its_card(driver, visit, lessons):
    for name in ("01-normal", "06-phases", "10-ball"):
        visit(f"site/{name}.html")
        card, stage = Figure(driver, "#page-2 .cv-figure").boxes("figure, .cv-stage")
        assert stage[2] >= max(800, 0.7 * card[2])


@every_width
def test_a_term_explains_itself_in_place(driver, visit, lessons, width):
    visit("site/01-normal.html", width)
    term = driver.find_element("css selector", ".cv-term")
    for meanings in ([bundled_lessons()[0].glossary["mask"]], []):
        term.click()
        assert [e.text for e in driver.find_elements("css selector", ".cv-meaning")] == meanings
