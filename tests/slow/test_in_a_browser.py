"""Figures and the lesson site in Chromium, where a finger can be tried too."""

import html
import io
import re
import shlex
import subprocess
import sys

import pytest
from PIL import Image, ImageChops

from tests.helpers import HILLS, installed
from tests.tutorials.lesson_tries import ON_THE_PAGE, PAGES, Drag, Press, Seek, Set
from visualizer import load_mask, probe, record
from visualizer.tutorials.fields import spoken
from visualizer.tutorials.lessons import bundled_lessons, bundled_path, read_lesson

pytestmark = pytest.mark.slow

sync_api = pytest.importorskip("playwright.sync_api")
NASTY = "</script><img src=x onerror=alert(1)> & $x {{y}}"
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}
HOSTILE_STYLES = """
html { font-size: 40px; color: #ddd; letter-spacing: 9px; text-transform: uppercase; }
p, span, figcaption, pre, output { color: #ddd !important; margin: 40px; }
button, input, label, [role=group] { opacity: .4; width: 100%; background: none !important; }
figure, svg, div:not(.cv-figure) { border: 9px solid red; fill: red; line-height: 4; }
* { font-family: serif !important; box-sizing: content-box; }
"""


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=installed("chromium"))


@pytest.fixture
def visit(browser):
    """With no network. Any error, or any request for another file, fails the test."""
    trouble, contexts = [], []

    def open_page(path, **device):
        contexts.append(browser.new_context(offline=True, **{"reduced_motion": "reduce", **device}))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on("request", lambda r: r.url.endswith(".html") or trouble.append(r.url))
        page.goto(path.as_uri())
        page.wait_for_function("!document.querySelector('.cv-figure:not([data-state=ready])')")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def figure(board):
    fields = f"""out = "f.html"
previous = "tilted"
radius = 8
vary = {{ radius = [4, 12], method = ["linear", "disc"] }}
caption = "{{radius}} {NASTY}"
alt = "A circle of {{radius}}"
marks = [{{ at = [240, 180], text = "</svg></script>" }}]"""
    return record(board(fields))[0]


def sentence(scope):
    return scope.locator(".cv-sentence").inner_text()


def shown(scope):
    words = scope.locator(".cv-sentence, .cv-caption, .cv-picture text").all_text_contents()
    return " ".join([sentence(scope), *words])


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def slide(page, start, end, by_touch):
    if not by_touch:
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=30)
        page.mouse.up()
        return
    screen = page.context.new_cdp_session(page)
    for part in range(7):
        x, y = (a + (b - a) * part / 6 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if part else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    page.wait_for_timeout(150)  # Or it is a fling, and the next tap only stops that.
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


# One figure


def test_keys_step_and_play_and_choices_give_the_real_answer(visit, figure):
    page = visit(figure)
    assert sentence(page) == "The normal is 114.5°, found in 18 tests."
    assert page.locator(".cv-caption").inner_text() == "8 " + NASTY.replace("{{y}}", "{y}")
    assert "</svg></script>" in page.locator(".cv-picture text").all_text_contents()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowLeft")
    assert page.locator(".cv-lit").inner_text().startswith("chord =")
    page.keyboard.press("Space")
    sync_api.expect(page.locator(".cv-lit")).to_contain_text("normal = chord")
    page.get_by_label("Radius").press("End")
    page.get_by_role("radio", name="linear").press("ArrowRight")
    wanted = probe(load_mask(HILLS), (240, 170), radius=12, method="disc")
    assert f"{wanted.normal_deg:.1f}°, found in {wanted.tests} tests" in sentence(page)
    assert "sum = (0, 0)" in page.locator(".cv-code").inner_text()


def test_a_slider_opens_at_the_figures_value_keeps_the_step_and_changes_the_alt(visit, figure):
    page = visit(figure)
    assert page.locator(".cv-picture").get_attribute("aria-label") == "A circle of 8"
    button(page, "Back").click()
    page.get_by_label("Radius").press("Home")
    assert page.locator(".cv-picture").get_attribute("aria-label") == "A circle of 4"
    assert sentence(page).startswith("The chord")


def test_a_finger_moves_a_slider_but_scrolling_over_it_does_not(visit, figure):
    page = visit(figure, **{**PHONE, "viewport": {"width": 320, "height": 560}})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    radius, value = page.get_by_label("Radius"), page.locator(".cv-choice output")
    radius.scroll_into_view_if_needed()
    (x, y), top = middle(radius), page.evaluate("scrollY")
    slide(page, (x, y), (x - 90, y), by_touch=True)
    assert value.inner_text() == "4"
    slide(page, (x + 30, y), (x + 32, y - 90), by_touch=True)
    assert (value.inner_text(), page.evaluate("scrollY") > top) == ("4", True)


def test_the_wheel_does_not_move_a_slider(visit, figure):
    page = visit(figure)
    page.mouse.click(*middle(page.get_by_label("Radius")))
    page.mouse.wheel(0, 200)
    assert page.locator(".cv-choice output").inner_text() == "8"


def test_twice_on_one_page_and_in_a_frame(visit, figure, tmp_path):
    whole = figure.read_text(encoding="utf-8")
    frame = '<iframe sandbox="allow-scripts" src="f.html" width="400" height="900"></iframe>'
    (tmp_path / "post.html").write_text(whole + whole + frame, encoding="utf-8")
    page = visit(tmp_path / "post.html")
    scopes = [*page.locator(".cv-figure").all(), page.frame_locator("iframe")]
    for scope in scopes[1:]:
        button(scope, "Back").click()
    assert [sentence(scope)[:9] for scope in scopes] == ["The norma", "The chord", "The chord"]


def test_a_hosts_styles_change_no_pixel(visit, figure):
    page = visit(figure)
    page.add_style_tag(content=".cv-figure { width: 700px; }")
    before = Image.open(io.BytesIO(page.locator("figure").screenshot()))
    page.add_style_tag(content=HOSTILE_STYLES)
    after = Image.open(io.BytesIO(page.locator("figure").screenshot()))
    assert ImageChops.difference(before, after).convert("L").getextrema()[1] <= 1


def test_every_tick_can_be_reached_and_each_bounce_is_named(visit, board):
    fields = "at = false\nfrom = [200, 70]\nvelocity = [1, 3]\ngravity = 0.3\nduration = 120"
    page = visit(record(board(f'out = "ball.html"\n{fields}'))[0])
    assert page.get_by_label("Timeline").get_attribute("max") == "119"
    assert not page.locator(".cv-code").is_visible()
    page.get_by_label("Timeline").press("Home")
    for _ in range(2):
        button(page, "Next mark").click()
        assert re.match(r"Bounce \d+", sentence(page))


# The site


def set_slider(scope, control, value):
    slider = scope.get_by_label(control, exact=True)
    slider.press("Home")
    for _ in range(int(slider.get_attribute("max"))):
        if slider.get_attribute("aria-valuetext") != spoken(value):
            slider.press("ArrowRight")
    assert slider.get_attribute("aria-valuetext") == spoken(value)
    return int(slider.input_value())


def do(page, scope, action, by_touch):
    def hit(target):
        target.tap() if by_touch else target.click()

    match action:
        case Press(control, times):
            for _ in range(times):
                hit(button(scope, control))
        case Set(control, str(value)):
            hit(scope.get_by_label(control, exact=True).get_by_text(value, exact=True))
        case Set(control, value):
            set_slider(scope, control, value)
        case Seek(tick):
            track = scope.get_by_label("Timeline")
            track.scroll_into_view_if_needed()
            last, box = int(track.get_attribute("max")), track.bounding_box()
            now = int(track.get_attribute("aria-valuetext").split()[-1])
            share = (int(track.input_value()) + tick - now) / last
            x, y = box["x"] + 8 + share * (box["width"] - 16), middle(track)[1]
            slide(page, (box["x"] + 8, y), (x, y), by_touch)
        case Drag(control, value):
            # The slider shows where the handle will be, and then puts it back.
            slider, handle = scope.get_by_label(control, exact=True), scope.locator(".cv-handle")
            opening = int(slider.input_value())
            steps = set_slider(scope, control, value) - opening
            dot = scope.locator(".cv-guides circle").nth(opening + steps)
            for _ in range(abs(steps)):
                slider.press("ArrowLeft" if steps > 0 else "ArrowRight")
            scope.locator(".cv-stage").scroll_into_view_if_needed()
            slide(page, middle(handle), middle(dot), by_touch)
            assert slider.get_attribute("aria-valuetext") == spoken(value)


def pages_of(lesson):
    return {key: index for key, (other, index) in PAGES.items() if other.name == lesson.name}


every_lesson = pytest.mark.parametrize("lesson", bundled_lessons(), ids=lambda each: each.name)


@every_lesson
@pytest.mark.parametrize("by_touch", [False, True], ids=["mouse", "finger"])
def test_each_try_does_what_it_says(visit, site, lesson, by_touch):
    device = PHONE if by_touch else {}
    page = visit(site / f"{lesson.name}.html", permissions=["clipboard-read"], **device)
    for key, index in pages_of(lesson).items():
        scope = page.locator(f"#page-{index + 1}")
        if key in ON_THE_PAGE:
            action, outcome = ON_THE_PAGE[key]
            assert not re.search(outcome, shown(scope)), key
            assert scope.locator(".cv-how").count() == 0, key
            do(page, scope, action, by_touch)
            if action == Press("Copy"):
                sync_api.expect(button(scope, "Copied")).to_be_visible()
                copied = page.evaluate("navigator.clipboard.readText()")
                assert copied.rstrip() == lesson.pages[index].code.rstrip()
            else:
                assert re.search(outcome, shown(scope)), key


def test_the_keys_that_tries_name_work_as_their_buttons_do(visit, site):
    keys = {"Next phase": "ArrowDown", "Previous phase": "ArrowUp", "Forwards": "ArrowRight"}
    keys |= {"Next tick": "Shift+ArrowRight", "Back": "ArrowLeft"}
    for key in ("06:1", "06:2", "06:6", "09:1", "17:3"):
        (lesson, index), (action, outcome) = PAGES[key], ON_THE_PAGE[key]
        scope = visit(site / f"{lesson.name}.html").locator(f"#page-{index + 1}")
        for _ in range(action.times):
            scope.locator("figure").press(keys[action.control])
        assert re.search(outcome, shown(scope)), key


@every_lesson
def test_a_lesson_is_small_and_can_be_read_on_a_phone(visit, site, lesson):
    path = site / f"{lesson.name}.html"
    assert path.stat().st_size < 500_000
    page = visit(path, **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    sizes = page.locator(".cv-picture text").evaluate_all(
        "all => all.map(t => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a)"
    )
    assert min(sizes) >= 11
    for each in page.locator(".cv-figure").all():
        picture, words = (each.locator(n).bounding_box() for n in (".cv-under", ".cv-sentence"))
        assert 0 <= words["y"] - picture["y"] - picture["height"] < 50


@every_lesson
def test_any_other_try_gives_the_command_that_opens_its_page(site, lesson):
    text = (site / f"{lesson.name}.html").read_text(encoding="utf-8")
    opened = set()
    for command in re.findall(r"open this page with <code>(.*?)</code>", text):
        _, _, name, _, number = shlex.split(html.unescape(command))
        assert read_lesson(bundled_path(name)) == lesson
        assert 'id="get-the-program"' in text
        opened.add(int(number) - 1)
    elsewhere = {index for key, index in pages_of(lesson).items() if key not in ON_THE_PAGE}
    assert opened == {index for index in elsewhere if lesson.pages[index].to_try}


def test_a_drag_that_passes_over_a_goal_does_not_reach_it(visit, site):
    scope = (page := visit(site / "09-crushes.html")).locator("#page-2")
    do(page, scope, Seek(44), by_touch=False)
    assert scope.locator(".cv-reached").count() == 0
    do(page, scope, Seek(41), by_touch=False)
    assert scope.locator(".cv-reached").count() == 1


def test_a_page_that_plays_starts_when_it_comes_into_view(visit, site):
    scope = visit(site / "03-faster.html", reduced_motion="no-preference").locator("#page-4")
    assert button(scope, "Play").count() == 1
    scope.locator(".cv-stage").scroll_into_view_if_needed()
    sync_api.expect(button(scope, "Pause")).to_be_visible()


def test_next_leads_through_the_course_and_a_term_explains_itself_in_place(visit, site):
    page, lessons = visit(site / "index.html"), bundled_lessons()
    page.get_by_role("link", name="1.1 Finding a normal").click()
    page.locator(".cv-term").first.click()
    assert page.locator("#page-1 .cv-meaning").inner_text() == lessons[0].glossary["mask"]
    for lesson in lessons[1:]:
        page.get_by_role("link", name="Next: ").first.click()
        sync_api.expect(page.locator("h1")).to_contain_text(lesson.title)
    page.get_by_role("link", name="Previous: ").first.click()
    sync_api.expect(page.locator("h1")).to_contain_text(lessons[-2].title)


def test_pip_installs_the_program_that_the_site_carries(site, tmp_path):
    (name,) = re.findall(r'href="([^"]*\.whl)"', (site / "index.html").read_text(encoding="utf-8"))
    subprocess.run([sys.executable, "-m", "venv", tmp_path], check=True)
    subprocess.run([tmp_path / "bin/pip", "install", "-q", f"{site / name}[games]"], check=True)
    hunt = ["hunt", "sample:games/tower.py", "--frames", "2000", "--check"]
    done = subprocess.run(
        [tmp_path / "bin/collision-visualizer", *hunt], cwd=tmp_path, text=True, capture_output=True
    )
    assert (done.returncode, "line 39 of tower.py" in done.stdout) == (1, True)
