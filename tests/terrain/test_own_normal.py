"""The user's own normal function: its slips, its conventions, its neighbours and its lines."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import HILLS, SAMPLES, edge, off_by
from visualizer import audit_mask, load_mask, probe
from visualizer.core.geometry import Vec
from visualizer.platformer.options import OpenOptions
from visualizer.terrain.normals.methods import BUILT_IN
from visualizer.terrain.normals.own_function import use_function
from visualizer.workspace.files import reload_if_saved
from visualizer.workspace.sources import OpenImage
from visualizer.workspace.workspace import Workspace

SUMMING = """import math

def surface_normal(is_solid, x, y, previous):
    dx = dy = 0
    for i in range(-3, 3):
        for j in range(-3, 3):
            if not is_solid(round(x) + i, round(y) + j):
                dx, dy = dx + i + 0.5, dy + j + 0.5
    return {}
"""
RIGHT = "math.degrees(math.atan2(-dy, dx))"


@pytest.fixture
def use(tmp_path):
    def load(answer, convention="gamemaker"):
        (tmp_path / "mine.py").write_text(SUMMING.format(answer))
        return use_function(str(tmp_path / "mine.py"), convention)

    return load


@pytest.mark.parametrize("image", ["keyed-sprite", "cliffs"])
@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        (RIGHT, None),
        (f"{RIGHT} + 9", None),
        ("x * 1000 + y * 77", None),
        (f"-{RIGHT}", "mirrored y"),
        (f"{RIGHT} + 180", "turned by 180 degrees"),
        (f"{RIGHT} + 90", "turned by 90 degrees"),
        (f"{RIGHT} - 90", "turned by 90 degrees"),
        ("math.atan2(-dy, dx)", "radians"),
        ("math.atan2(-dy, dx) % math.tau", "radians"),
        ("math.atan2(dy, dx)", "radians, mirrored y"),
        ("math.degrees(math.atan2(dx, -dy))", "swapped x and y"),
    ],
)
@pytest.mark.slow
def test_the_audit_names_the_slip_and_invents_none(use, image, answer, mistake):
    use(answer)
    report = audit_mask(load_mask(SAMPLES / f"{image}.png"), method="custom").to_dict()
    assert report["mistake"] == mistake
    assert "coarse settings" not in report["causes"]
    assert mistake is None or list(report["causes"]) == [mistake]


def test_a_flat_floor_cannot_tell_two_slips_apart(use):
    use(f"-{RIGHT}")
    assert "could as well be turned by 180" in audit_mask(edge(90), method="custom").summary


@pytest.mark.parametrize("turn", [0, 15, 90, 135, 180, -90])
def test_only_a_normal_that_leaves_the_surface_is_ok(use, turn):
    use(f"{RIGHT} + {turn}")
    for normal in range(0, 360, 17):
        status = probe(edge(normal), (32, 32), method="custom").status
        assert status == ("ok" if abs(turn) < 20 else "doubtful")


@given(st.floats(0, 360), st.sampled_from(BUILT_IN), st.floats(3, 20), st.floats(-20, 20))
def test_no_built_in_method_is_doubted_for_its_direction_on_a_plain_slope(
    normal, method, radius, off
):
    found = probe(
        edge(normal), (32, 32), snap=True, method=method, radius=radius, previous=normal + off
    )
    assert not found.explanation.startswith("This normal")


@pytest.mark.parametrize(
    ("convention", "answer"),
    [
        ("pygame", f"-{RIGHT}"),
        ("godot", "math.atan2(dy, dx)"),
        ("unity", RIGHT),
        ("godot", "(dx, dy)"),
        ("unity", "[dx, -dy]"),
    ],
)
def test_any_convention(use, cli, convention, answer):
    flags = ("--method", use(answer), "--convention", convention, "--json")
    (line,) = cli("probe", HILLS, "--at", "240,170", *flags).lines
    assert (line["status"], off_by(line["normal_deg"], 115) < 8) == ("ok", True)


def test_the_previous_normal_comes_in_its_convention_too(use):
    use("previous if -1.6 < previous < -1.5 else None", "godot")
    assert probe(edge(90), (32, 32), method="custom", previous=90).normal_deg == pytest.approx(90)


def test_each_step_has_its_line_and_its_variables(use):
    use(RIGHT)
    steps = probe(edge(90), (32, 32), method="custom", previous=90).steps
    third, last = steps[4].source, steps[-1].source
    assert (third.number, third.text[:15], third.function) == (
        7,
        "if not is_solid",
        "surface_normal",
    )
    assert dict(third.variables) == {
        "x": "32",
        "y": "32",
        "previous": "90",
        "dx": "-5",
        "dy": "-4",
        "i": "-3",
        "j": "-1",
    }
    assert (last.number, dict(last.variables)["dy"]) == (9, "-27")


@pytest.mark.parametrize("importing", ["import aid", "from . import aid", "from game import aid"])
def test_neighbours_are_imported_watched_and_guarded(tmp_path, importing, short_patience):
    folder, search_path = tmp_path / "game", list(sys.path)
    folder.mkdir()
    (folder / "__init__.py").touch()
    (folder / "mine.py").write_text(f"{importing}\ndef surface_normal(*_): return aid.up()")
    (folder / "aid.py").write_text("def up(): return 80")
    workspace = Workspace()
    workspace.show_image(OpenImage.read(HILLS, OpenOptions()))
    workspace.code.use_function(str(folder / "mine.py"))
    workspace.open_probe(Vec(240, 170), 90)
    assert workspace.probe.result.normal_deg == 80
    for body, words in (("1 / 0", "at line 2 of aid.py"), ("while True: x = 1", "stopped after")):
        (folder / "aid.py").write_text(f"def up():\n    {body}")
        assert any([reload_if_saved(workspace) for _ in range(2)])  # noqa: C419 (both must run)
        assert words in workspace.probe.result.explanation
    assert (sys.path, list(folder.glob("__pycache__"))) == (search_path, [])


@pytest.mark.parametrize(
    ("convention", "answer", "mistake", "cure"),
    [
        ("pygame", RIGHT, "mirrored y", "use atan2(dy, dx). Or, if"),
        ("pygame", f"90 - {RIGHT}", "turned by 90 degrees", "Subtract 90"),
        ("godot", "math.atan2(-dy, dx)", "mirrored y", "use atan2(dy, dx)."),
        ("godot", f"-{RIGHT}", "degrees", "choose the convention pygame"),
        ("pygame", "math.atan2(dy, dx)", "radians", "choose the convention godot"),
        ("gamemaker", "0", "always the same", "It answered 0°"),
    ],
)
def test_the_cure_is_for_the_chosen_convention(use, convention, answer, mistake, cure):
    use(answer, convention)
    name, advice = audit_mask(load_mask(SAMPLES / "keyed-sprite.png"), method="custom").mistake
    assert (name, cure in advice, f"convention {convention}" in advice) == (mistake, True, False)
