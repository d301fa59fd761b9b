import pytest

from tests.helpers import HILLS, installed
from visualizer import load_mask, probe, record
from visualizer.tutorials.lessons import bundled_lessons

pytestmark = pytest.mark.slow

sync_api = pytest.importorskip("playwright.sync_api")
NASTY = "</script><img src=x onerror=alert(1)> & $x {{y}}"


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=installed("chromium"))


@pytest.fixture
def visit(browser):
    """With no network. Any error, or any request for another file, fails the test."""
    trouble = []

    def open_page(path, figures=1, **device):
        page = browser.new_context(offline=True, **device).new_page()
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on("request", lambda r: r.url.endswith(".html") or trouble.append(r.url))
        page.goto(path.as_uri())
        page.wait_for_function(
            f"document.querySelectorAll('[data-state=ready]').length == {figures}"
        )
        return page

    yield open_page
    assert trouble == []


@pytest.fixture
def figure(board):
    fields = f"""out = "f.html"
previous = "tilted"
radius = 8
vary = {{ radius = [4, 8, 12], method = ["linear", "disc"] }}
caption = "{{radius}} {NASTY}"
marks = [{{ at = [240, 180], text = "</svg></script>" }}]"""
    return record(board(fields))[0]


def sentence(scope):
    return scope.locator(".cv-sentence").inner_text()


def test_keys_step_and_play_and_sliders_choose_the_real_answer(visit, figure):
    page = visit(figure)
    assert sentence(page).startswith("The normal is 114.5°, after 18 tests")
    assert page.locator("figcaption").inner_text() == "8 " + NASTY.replace("{{y}}", "{y}")
    assert "</svg></script>" in page.locator(".cv-picture text").all_text_contents()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowLeft")
    assert page.locator(".cv-lit").inner_text() == "chord = right - left"
    page.keyboard.press("Space")
    sync_api.expect(page.locator(".cv-lit")).to_contain_text("normal = chord")
    for slider in page.locator(".cv-slider input").all():
        slider.press("End")
    wanted = probe(load_mask(HILLS), (240, 170), radius=12, method="disc")
    assert f"{wanted.normal_deg:.1f}°, after {wanted.tests} tests" in sentence(page)
    assert "sum = (0, 0)" in page.locator(".cv-code").inner_text()


def test_by_touch_on_a_phone(visit, figure):
    page = visit(figure, viewport={"width": 320, "height": 640}, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_label("Step back").tap()
    assert sentence(page).startswith("The chord")
    page.locator(".cv-scrub").tap(position={"x": 2, "y": 18})
    assert "begins at" in sentence(page)


def test_twice_on_one_page_and_in_a_frame(visit, figure, tmp_path):
    html = figure.read_text(encoding="utf-8")
    frame = '<iframe sandbox="allow-scripts" src="f.html" width="400" height="900"></iframe>'
    (tmp_path / "post.html").write_text(html + html + frame, encoding="utf-8")
    page = visit(tmp_path / "post.html", figures=2)
    scopes = [*page.locator(".cv-figure").all(), page.frame_locator("iframe")]
    for scope in scopes[1:]:
        scope.get_by_label("Step back").click()
    assert [sentence(scope)[:9] for scope in scopes] == ["The norma", "The chord", "The chord"]


def test_the_site(visit, cli, tmp_path):
    assert cli("record", "--lessons", "--out", tmp_path).status == 0
    index = visit(tmp_path / "index.html", figures=0)
    links = [link.get_attribute("href") for link in index.locator("li a").all()]
    for link, lesson in zip(links, bundled_lessons(), strict=True):
        page = visit(tmp_path / link, len(lesson.pages), viewport={"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for slider in page.locator("input:visible").all():
            slider.press("Home")
            slider.press("End")
        page.close()
