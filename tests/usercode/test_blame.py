"""The line that is named, in code of many styles, and the cure that is offered."""

import textwrap

import pytest

from tests.helpers import DATA, SAMPLES, scene_of
from visualizer.platformer.scene_writer import write_scene

REFEREE = DATA / "referee"
HITS = """
def hits(x, y, w, h, s):
    return x < s[0] + s[2] and s[0] < x + w and y < s[1] + s[3] and s[1] < y + h
"""
# Each throws a body that meets a wall onto its top. The line to blame ends with `# !`.
THROWS = {
    "a list inside an object": """
        class Body:
            def __init__(self, box):
                self.pos = list(box[:2])
        def move(box, step, solids):
            body = Body(box)
            body.pos[0] += step[0]
            body.pos[1] += step[1]
            for s in solids:
                if hits(*body.pos, *box[2:], s):
                    body.pos[1] = s[1] - box[3]  # !
            return body.pos
    """,
    "a vector beside a rectangle": """
        import pygame
        def move(box, step, solids):
            pos, rect = pygame.Vector2(box[:2]), pygame.Rect(box)
            pos += step
            rect.topleft = pos
            for wall in map(pygame.Rect, solids):
                if rect.colliderect(wall):
                    pos.y = wall.top - rect.height  # !
                    rect.y = pos.y
            return rect.x, rect.y
    """,
    "a step that is changed first": """
        def move(box, step, solids):
            x, y, w, h = box
            dx, dy = step
            for s in solids:
                if hits(x + dx, y + dy, w, h, s):
                    dy = s[1] - (y + h)  # !
            x += dx
            y += dy
            return x, y
    """,
    "three calls down": """
        def top_of(s, h):
            return s[1] - h
        def land(state, s):
            state["y"] = top_of(s, state["h"])  # !
        def resolve(state, solids):
            for s in solids:
                if hits(state["x"], state["y"], state["w"], state["h"], s):
                    land(state, s)
        def move(box, step, solids):
            state = dict(x=box[0] + step[0], y=box[1] + step[1], w=box[2], h=box[3])
            resolve(state, solids)
            return state["x"], state["y"]
    """,
    "a vector class of its own": """
        class V:
            def __init__(self, x, y):
                self.x, self.y = x, y
            def __add__(self, other):
                return V(self.x + other.x, self.y + other.y)
        def move(box, step, solids):
            at = V(*box[:2]) + V(*step)
            for s in solids:
                if hits(at.x, at.y, *box[2:], s):
                    at = V(at.x, s[1] - box[3])  # !
            return at.x, at.y
    """,
    "nothing written over": """
        def height(box, step, solids):
            for s in solids:
                if hits(box[0] + step[0], box[1] + step[1], *box[2:], s):
                    return s[1] - box[3]  # !
            return box[1] + step[1]
        def move(box, step, solids):
            y = height(box, step, solids)
            return box[0] + step[0], y
    """,
    "an edge that was set up earlier": """
        def move(box, step, solids):
            x, y = box[0] + step[0], box[1] + step[1]
            for s in solids:
                above = s[1] - box[3]
                if hits(x, y, *box[2:], s):
                    y = above  # !
            return x, y
    """,
    "a setter": """
        class Body:
            def set_top(self, top):
                self.y = top
        def move(box, step, solids):
            body, x = Body(), box[0] + step[0]
            body.set_top(box[1] + step[1])
            for s in solids:
                if hits(x, body.y, *box[2:], s):
                    body.set_top(s[1] - box[3])  # !
            return x, body.y
    """,
    "a method that shifts it": """
        class Body:
            def shift(self, by):
                self.y += by
        def move(box, step, solids):
            body, x = Body(), box[0] + step[0]
            body.y = box[1] + step[1]
            for s in solids:
                if hits(x, body.y, *box[2:], s):
                    body.shift(s[1] - box[3] - body.y)  # !
            return x, body.y
    """,
    "a method of pygame's": """
        import pygame
        def move(box, step, solids):
            rect = pygame.FRect(box).move(step)
            for wall in map(pygame.FRect, solids):
                if rect.colliderect(wall):
                    rect.move_ip(0, wall.top - rect.bottom)  # !
            return rect.topleft
    """,
}
# Each stops short of the wall.
STOPS = {
    "a step set to nothing": """
        def move(box, step, solids):
            dx = 0
            dx += step[0]
            for s in solids:
                if hits(box[0] + dx, *box[1:], s):
                    dx = 0  # !
            return box[0] + dx, box[1] + step[1]
    """,
    "a move that is taken back": """
        def move(box, step, solids):
            x, y, w, h = box
            x += step[0]
            if any(hits(x, y, w, h, s) for s in solids):
                x -= step[0]  # !
            return x, y + step[1]
    """,
    "a move that is not made": """
        def move(box, step, solids):
            x, y, w, h = box
            blocked = any(hits(x + step[0], y, w, h, s) for s in solids)
            if not blocked:  # !
                x += step[0]
            if solids:
                y += step[1]
            return x, y
    """,
    "a choice in one line": """
        def move(box, step, solids):
            x, y, w, h = box
            to = x if any(hits(x + step[0], y, w, h, s) for s in solids) else x + step[0]  # !
            return to, y + step[1]
    """,
}


def fault_of(cli, tmp_path, file):
    wall = {"box": [32, 0, 32, 200], "group": "static"}
    write_scene(
        scene_of([], {"box": [4, 100, 24, 30], "velocity": [8, 1]}, wall), tmp_path / "s.toml"
    )
    return cli(
        "run", tmp_path / "s.toml", "--ticks", 1, "--move", file, "--faults", "--json"
    ).lines[0]


@pytest.mark.parametrize("style", [*THROWS, *STOPS])
def test_the_line_that_did_it(cli, tmp_path, style):
    source = HITS + textwrap.dedent((THROWS | STOPS)[style])
    (tmp_path / "m.py").write_text(source)
    fault = fault_of(cli, tmp_path, tmp_path / "m.py")
    marked = next(n for n, line in enumerate(source.split("\n"), 1) if line.endswith("# !"))
    assert (fault["kind"], fault["file"]) == ("teleport" if style in THROWS else "gap", "m.py")
    assert fault["line"] == marked, fault["explanation"]


def test_in_another_file(cli, tmp_path):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "physics.py").write_text(
        HITS + textwrap.dedent(THROWS["three calls down"])
    )
    (tmp_path / "m.py").write_text("from engine.physics import move")
    fault = fault_of(cli, tmp_path, tmp_path / "m.py")
    assert (fault["file"], fault["line"]) == ("engine/physics.py", 8)


def test_a_line_that_cannot_be_known_is_not_guessed(cli, tmp_path):
    (tmp_path / "m.py").write_text("def move(box, step, solids): return map(float, ['12', '-30'])")
    fault = fault_of(cli, tmp_path, tmp_path / "m.py")
    assert (fault["file"], fault["line"], "is not known" in fault["explanation"]) == (
        None,
        None,
        True,
    )


def test_following_changes_nothing_that_the_code_does(cli, tmp_path):
    (tmp_path / "m.py").write_text(
        textwrap.dedent("""
        import collections, dataclasses, enum
        class Side(enum.Enum):
            TOP = 1
        @dataclasses.dataclass(slots=True)
        class Base:
            x: float = 0
            def go(self):
                return self.x
        class Body(Base):
            def __init__(self, x):
                super().__init__(x)
                self.__hidden = [x, x]
            def go(self):
                first, *_ = self.__hidden
                self.__hidden[0] += 1
                return super().go() + first - self.__hidden[1]
        def move(box, step, solids):
            'Its docstring.'
            seen, order = collections.defaultdict(int), iter(range(9))
            seen[next(order)] += 1
            a = b = [box[0], box[1]]
            a[0] += step[0]
            match b:
                case [x, y] if (far := x + 1):
                    pass
            assert move.__doc__ and next(order) == 1 and list(seen) == [0] and f"{far - 1=}"
            return Body(x).go(), y - 130 * Side.TOP.value
    """)
    )
    fault = fault_of(cli, tmp_path, tmp_path / "m.py")
    assert (fault["kind"], fault["line"]) == ("teleport", 28)


@pytest.mark.parametrize(
    ("scene", "move", "kind", "line"),
    [
        ("hitbox-sign-typo", "hitbox_sign_typo.py", "snag", 5),
        ("one-way-just-overhead", "one_way_blocks_jump.py", "snag", 23),
        ("slope-into-ceiling", "slope_mistakes.py:head", "inside", 49),
        ("slope-junction-stop", "slope_mistakes.py:junction", "snag", 45),
    ],
)
def test_bugs_from_public_reports(cli, scene, move, kind, line):
    outcome = cli("run", REFEREE / f"{scene}.toml", "--move", REFEREE / move, "--faults", "--json")
    assert [outcome.lines[0][key] for key in ("kind", "severity", "line")] == [
        kind,
        "serious",
        line,
    ]


@pytest.mark.parametrize(
    ("move", "flags", "kind", "cure"),
    [
        (REFEREE / "frect_rounding.py", ["--body", "24,29.7"], "teleport", "tolerance"),
        (REFEREE / "one_way_blocks_jump.py", ["--with-one-way"], "snag", "solid.one_way"),
        (REFEREE / "slope_mistakes.py:junction", ["--with-slopes"], "snag", ""),
        (REFEREE / "slope_mistakes.py:head", ["--with-slopes"], "inside", ""),
        (
            REFEREE / "slope_mistakes.py:sound",
            [REFEREE / "one-way-slope-uphill.toml"],
            "tunnel",
            "",
        ),
        (SAMPLES / "moves" / "bug_touching_counts.py", [], "teleport", "only touches"),
        (SAMPLES / "moves" / "bug_corners_only.py", [], "inside", "whole rectangles"),
        (
            SAMPLES / "moves" / "sound_while_slow.py",
            ["--with-slopes"],
            "floating",
            "solid.corners",
        ),
    ],
)
@pytest.mark.slow
def test_a_hunt_finds_it_and_offers_only_a_cure_that_fits(cli, tmp_path, move, flags, kind, cure):
    finds = cli("hunt", "--move", move, *flags, "--moves", 3000, "--json", "--out", tmp_path).lines
    cures = {
        find["cure"] for find in finds if (find["kind"], find["severity"]) == (kind, "serious")
    }
    assert any(cure in each for each in cures) if cure else cures == {""}
    assert not any("one axis" in each for each in cures)


def test_a_hunt_follows_a_pixel_in_a_corner_to_the_throw_and_each_find_replays(cli, tmp_path):
    (file := tmp_path / "m.py").write_text(
        HITS
        + textwrap.dedent("""
        def move(box, step, solids):
            x, y, w, h = box
            dx, dy = step
            for s in solids:
                if hits(x + dx, y, w, h, s) and not hits(x, y, w, h, s):
                    dx = s[0] - w - x if dx > 0 else s[0] + s[2] - x
                if hits(x, y + dy, w, h, s):
                    dy = s[1] + s[3] - y if dy < 0 else s[1] - h - y
            return x + dx, y + dy
    """)
    )
    finds = cli("hunt", "--move", file, "--moves", 5000, "--json", "--out", tmp_path).lines
    assert ("teleport", 12) in {(find["kind"], find["line"]) for find in finds}
    for find in finds:
        shown = cli("run", find["scene"], "--move", file, "--faults", "--json").lines
        assert (find["kind"], find["severity"]) in {(f["kind"], f["severity"]) for f in shown}


@pytest.mark.parametrize(
    ("insets", "status"), [((1, 1, 1, 1), 0), ((2, 2, 0, 0), 0), ((0, 0, 0, 2), 1)]
)
@pytest.mark.slow
def test_an_inset_is_meant_only_if_it_is_kept_on_both_sides(cli, tmp_path, insets, status):
    left, right, top, bottom = insets
    (tmp_path / "sound.py").write_text((SAMPLES / "moves" / "sound_axis_by_axis.py").read_text())
    (tmp_path / "m.py").write_text(
        textwrap.dedent(f"""
        import sound
        def move(box, step, solids):
            x, y, w, h = box
            inner = x + {left}, y + {top}, w - {left + right}, h - {top + bottom}
            x, y = sound.move(inner, step, solids)
            return x - {left}, y - {top}
    """)
    )
    assert (
        cli(
            "hunt", "--move", tmp_path / "m.py", "--moves", 3000, "--check", "--out", tmp_path
        ).status
        == status
    )
