import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import SCENES, scene_of
from visualizer import InputError, load_scene, run_scene
from visualizer.platformer.scene_writer import scene_text

GOOD = """version = 1
[[tilemap]]
rows = ["..", "##"]
[tilemap.legend]
"#" = { solid = true }
[[object]]
name = "hero"
group = "moving"
box = [1, 1, 30, 30]
velocity = [4, 2]
"""


@pytest.fixture
def read(tmp_path):
    def load(content):
        (tmp_path / "s.toml").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return load_scene(tmp_path / "s.toml")

    return load


def run(scene, ticks=20):
    return [tick.to_dict() for tick in run_scene(scene, ticks)]


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.replace("\n", "\r\n").encode("utf-8-sig"),
        GOOD.replace("\n", "\r").encode("utf-16"),
        ("# café\n" + GOOD).encode("cp1252"),
        GOOD.replace("moving", "Moving").replace("velocity", "Velocity").encode(),
        GOOD.replace('["..", "##"]', '"""\n..\n##\n"""').encode(),
    ],
)
def test_ordinary_ways_of_saving_change_nothing(read, saved):
    assert run(read(saved)) == run(read(GOOD))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("group", "grup", r"object 1 \(hero\): unknown field 'grup'. Did you mean 'group'"),
        ("moving", "movng", "Did you mean 'moving'"),
        ('"##"]', '"#x"]', "'x' in row 2, column 2"),
        ("solid = true", 'part = "lower"', "legend '#': part needs a slope"),
        ("solid = true", 'solid = false, slope = "top-left"', "contradicts"),
        ("solid = true", 'one_way = "slope"', "needs a slope"),
        ("30, 30", "-30, 30", "width of box"),
        ("[4, 2]", "[nan, 2]", "finite"),
        ("[4, 2]", "[4, true]", "must be a number"),
        ("[4, 2]", "[4, 2", "not valid TOML"),
        ('"hero"', "“hero”", "line 7.*straight quotes"),
        ("version = 1", "version = 2\nnovelty = 1", "newer"),
        ("version = 1", "", "'version' is missing"),
        ("[[object]]", "[object]", "double brackets"),
        ("[[object]]", '[[object]]\nname = "hero"\nbox = [0, 0, 1, 1]\n[[object]]', "repeated"),
        ("version = 1", "version = 1\noverrides = { light_tuch = 1 }", "light_touch"),
        ("version = 1", "version = 1\ninput = [{ from = 5, to = 2, keys = [] }]", "input 1: to"),
        ("[[object]]", "[[object]]\n" * 20_001, "limit of 20,000"),
        ('"..", ', f'"{"." * 3000}",\n' * 2000, "limit of 5,000,000"),
        ("[4, 2]", "[" * 5000, "nested"),
    ],
    ids=lambda text: text[:16],
)
def test_errors_say_where_and_why(read, old, new, message):
    with pytest.raises(InputError, match=f"s.toml: .*{message}"):
        read(GOOD.replace(old, new))


@pytest.mark.parametrize("path", sorted(SCENES.glob("*.toml")), ids=lambda path: path.stem)
def test_a_saved_scene_replays_exactly(read, path):
    scene = dataclasses.replace(
        load_scene(path), keys=b"\2\2\6\6\0\1\0\0", overrides={"epsilon": 0.01}
    )
    again = read(scene_text(scene))
    assert (again.keys, again.about, again.bodies) == (scene.keys, scene.about, scene.bodies)
    assert run(again) == run(scene)


@given(st.text(min_size=1).filter(str.strip), st.floats(-1e6, 1e6))
def test_any_name_and_number_survive_saving(tmp_path_factory, name, left):
    path = tmp_path_factory.getbasetemp() / "named.toml"
    scene = scene_of([], {"name": name, "box": [left, 0, 1, 1]})
    path.write_bytes(scene_text(scene).encode())
    assert load_scene(path).bodies == scene.bodies


def test_run_prints_every_scene_and_reports_the_bad(cli):
    outcome = cli(
        "run", SCENES / "corner.toml", "none.toml", SCENES / "seam.toml", "--ticks", 2, "--json"
    )
    assert outcome.status == 2
    assert [(line["scene"][-9:], line["tick"]) for line in outcome.lines][1:3] == [
        ("rner.toml", 2),
        ("seam.toml", 1),
    ]
    assert "hit bottom, hit right" in cli("run", SCENES / "corner.toml", "--ticks", 1).out


def test_run_takes_rules_and_single_changes(cli):
    def top(*flags):
        (line,) = cli("run", SCENES / "corner.toml", "--ticks", 1, "--json", *flags).lines
        return line["objects"]["hero"]["box"][1]

    assert [top(), top("--rules", "supertux-0.6"), top("--set", "epsilon=0.5")] == [
        33.998,
        33.996,
        33.5,
    ]
