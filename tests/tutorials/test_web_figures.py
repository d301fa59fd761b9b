"""What a web figure holds, read from its file. tests/slow plays it in browsers."""

import base64
import gzip
import json
import re

import pytest
from markdown_it import MarkdownIt

from visualizer import record


@pytest.fixture
def web(board):
    def recorded(fields):
        said = []
        html = record(board(f'out = "f.html"\n{fields}'), warn=said.append)[0].read_text("utf-8")
        packed = re.search(r'octet-stream">(.*?)<', html)[1]
        return json.loads(gzip.decompress(base64.b64decode(packed))), said, html

    return recorded


def test_markdown_and_template_engines_leave_the_body_as_it_is(web):
    _, _, html = web('hide = ["detectors"]\ncaption = "a *b*\\n\\n    {{{{c}}}} {{% d"')
    body = html[html.index("<body>") + 6 : html.index("</body>")].strip()
    assert MarkdownIt().render(body).strip() == body
    assert not re.search(r"\{[{%#]", body)


def test_an_audit_has_its_key_at_both_widths(web):
    data, _, _ = web('image = "sample:keyed-sprite.png"\ncolour_by = "deviation"')
    (frame,) = data["takes"][0]["frames"]
    assert ["over 20° off" in data["keys"][each] for each in frame["keys"]] == [True, True]


def test_a_ball_that_flies_off_is_in_sight_as_the_figure_opens(web):
    (take,) = web("at = false\nfrom = [200, 70]\nvelocity = [3, -3]")[0]["takes"]
    assert "outside the image" in take["frames"][-1]["sentence"]
    y = re.search(r"at \(.*?, (.*?)\)", take["frames"][take["opening"]]["sentence"])[1]
    assert 4 <= float(y) < 12


def test_playing_a_short_scene_stays_on_each_phase_that_acts(web):
    (take,) = web('scene = "sample:scenes/floor-and-wall.toml"\nticks = [1, 2]')[0]["takes"]
    played = [frame for frame in take["frames"] if frame["ms"]]
    assert {"destinations", "vertical", "horizontal", "commit"} <= {f["phase"] for f in played}
    assert "touchables" not in {frame["phase"] for frame in played}
    assert min(frame["ms"] for frame in played) >= 300


def test_a_third_vary_keeps_the_handles(web):
    vary = "incoming = [[1, 3], [3, 3]], previous = [90, 120], radius = [3, 8]"
    data, said, _ = web(f"step = 30\nvary = {{ {vary} }}")
    handles = {tuple(map(bool, own)) for take in data["takes"] for own in take["handles"]}
    assert (handles, said) == ({(True, True, False)}, [])


def test_a_handle_that_cannot_be_had_gets_a_warning(web):
    _, said, _ = web('hide = ["detectors"]\nsnap = true\nvary.at = [[20, 190], [460, 190]]')
    assert ["at has a slider but no handle" in each for each in said] == [True]
