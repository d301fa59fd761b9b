"""The referee on its own. Each row is a move that can be checked on squared paper."""

from dataclasses import replace

import msgspec
import pytest

from tests.helpers import SCENES
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import phrase
from visualizer.hunts.function.course import course
from visualizer.hunts.function.cures import CureTests
from visualizer.hunts.function.trial import Trial, TrialScenes
from visualizer.platformer.scenes.ground import Terrain
from visualizer.platformer.scenes.outlines import Outline
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.traces.lines import Heading
from visualizer.platformer.traces.scenery import Scenery
from visualizer.referee.faults import FAULT_KINDS, Kind
from visualizer.referee.judge import UNSEEN, judge
from visualizer.referee.move import Move
from visualizer.referee.solids import FewSolids, ListedSolids, Owner, Solid, Tile


def block(left, top, width, height, moved=(0, 0), **shape):
    tile = Tile(solid=True, **shape) if shape else None
    return Solid(Box(left, top, width, height), Owner("object", 0), tile, movement=Vec(*moved))


FLOOR = block(-100, 100, 300, 20)
TILE = block(20, 100, 20, 20)
WALL = block(50, 0, 4, 100)
LEDGE = block(0, 60, 60, 4, one_way="top")
RAMP = block(40, 60, 40, 40, slope="bottom-right")
RAMP_2 = block(80, 20, 40, 40, slope="bottom-right")
DEEP_LEDGE = block(0, 60, 60, 32, one_way="top")
THICK_WALL = block(50, 0, 40, 100)
LIFT = block(0, 98, 60, 10, moved=(0, -2))
BELT = block(0, 100, 90, 10, moved=(2, 0))
PRESS = block(0, 42, 60, 40, moved=(0, 4))

# The body is 20x20. Start and end are its top left corner. CAPITALS are serious.
MOVES = {
    # name:                       solids,          start,    wish,     end,      faults
    "free flight":                ([FLOOR],        (0, 0),   (3, 4),   (3, 4),   ""),
    "a landing":                  ([FLOOR],        (0, 77),  (2, 8),   (2, 80),  ""),
    "a stop at a wall":           ([FLOOR, WALL],  (27, 80), (8, 1),   (30, 80), ""),
    "a walk up a ramp":           ([FLOOR, RAMP],  (30, 70), (4, 1),   (34, 66), ""),
    "a jump through a ledge":     ([LEDGE],        (10, 62), (0, -9),  (10, 53), ""),
    "a ride on a lift":           ([LIFT],         (10, 80), (0, 1),   (10, 78), ""),
    "round a corner":             ([WALL],         (28, -22), (6, 6),  (34, -20), ""),
    "half a pixel in":            ([FLOOR],        (0, 79),  (0, 1.5), (0, 80.5), ""),
    "two pixels in":              ([FLOOR],        (0, 79),  (0, 3),   (0, 82),  "inside"),
    "a third of the way in":      ([FLOOR],        (0, 79),  (0, 8),   (0, 87),  "INSIDE"),
    "through a wall":             ([WALL],         (28, 40), (30, 0),  (58, 40), "TUNNEL"),
    "through a ledge":            ([LEDGE],        (10, 38), (0, 9),   (10, 47), "TUNNEL"),
    "thrown on top of a wall":    ([WALL],         (29, 40), (2, 1),   (31, -20), "TELEPORT"),
    "stopped by nothing":         ([FLOOR],        (0, 80),  (4, 0),   (0, 80),  "SNAG"),
    "stopped by a seam":          ([FLOOR, TILE],  (-2, 80), (6, 1),   (0, 80),  "SNAG"),
    "stopped 4 px short":         ([FLOOR],        (0, 76),  (0, 6),   (0, 76),  "GAP"),
    "stopped 1.5 px short":       ([FLOOR],        (0, 76),  (0, 6),   (0, 78.5), "gap"),
    "on a ramp's empty corner":   ([RAMP],         (30, 39), (0, 5),   (30, 40), "FLOATING"),
    "held on a rising lift":      ([LIFT],         (10, 80), (2, 1),   (10, 78), "STUCK"),
    "held to a wall":             ([WALL],         (30, 40), (2, 4),   (30, 40), "STUCK"),
    "held back by half a pixel":  ([FLOOR, TILE],  (0, 80),  (0.5, 0), (0, 80),  ""),
    "resting inside a ledge":     ([DEEP_LEDGE],   (10, 48), (0, 3),   (10, 48), "SNAG"),
    "stopped by a ramp's foot":   ([FLOOR, RAMP],  (20, 80), (4, 0),   (20, 80), ""),
    "stopped at a ramp's joint":  ([RAMP, RAMP_2], (59.5, 40.5), (4, 0), (60, 40), "SNAG"),
    "half way into a wall":       ([THICK_WALL],   (29, 40), (11, 0),  (40, 40), "INSIDE"),
    "under a press":              ([FLOOR, PRESS], (10, 80), (0, 0),   (10, 80), "crush"),
}  # fmt: skip

# The same, over several ticks: a start, and then each wish with its end.
HABITS = {
    "a pixel in for 8 ticks": ([FLOOR], (0, 81), [((0, 0), (0, 81))] * 8, "INSIDE"),
    "a pixel in for 7 ticks": ([FLOOR], (0, 81), [((0, 0), (0, 81))] * 7, "inside"),
    "bounced off the floor": (
        [FLOOR],
        (0, 79),
        [((0, 1), (0, 80)), ((0, 1), (0, 79))] * 4,
        "JITTER",
    ),
    "shaking within one pixel": (
        [FLOOR],
        (0, 79),
        [((0, 1), (0, 79.75)), ((0, 1), (0, 79))] * 4,
        "jitter",
    ),
    "in by one face, out by the other": (
        [WALL],
        (30, 40),
        [((4, 0), (x, 40)) for x in range(34, 55, 4)],
        "TUNNEL",
    ),
    "bobbing on the floor": (
        [FLOOR],
        (0, 80),
        [((0, -2), (0, 78)), ((0, 2), (0, 80))] * 5 + [((0, -2), (0, 78))],
        "JITTER",
    ),
    "hopping under a press": (
        [FLOOR, block(0, 38, 60, 40)],
        (0, 80),
        [((0, -2), (0, 78)), ((0, 2), (0, 80))] * 5 + [((0, -2), (0, 78))],
        "",
    ),
    "not carried": ([BELT], (10, 80), [((0, 1), (10, 80))] * 5, "LEFT-BEHIND"),
    "carried": ([BELT], (10, 80), [((0, 1), (x, 80)) for x in range(12, 30, 2)], ""),
    "not carried into a wall": ([BELT, WALL], (30, 80), [((0, 1), (30, 80))] * 9, ""),
    "in and back out": ([WALL], (30, 40), [((4, 0), (34, 40)), ((-4, 0), (30, 40))], ""),
    "turning of its own will": ([FLOOR], (0, 80), [((1, 0), (1, 80)), ((-1, 0), (0, 80))] * 6, ""),
    "2 right but 3 left": (
        [FLOOR],
        (0, 80),
        [
            *(((2.5, 0), (x, 80)) for x in (2, 4, 6, 8)),
            *(((-2.5, 0), (x, 80)) for x in (5, 2, -1, -4)),
        ],
        "BIAS",
    ),
}


def as_blocks(solids):
    owned = (msgspec.structs.replace(s, owner=Owner("object", i)) for i, s in enumerate(solids))
    return ListedSolids((f"solid {solid.owner.index}", solid) for solid in owned)


def as_pixels(solids):
    outlines = [Outline(tuple(s.slope.region if s.slope else s.box.corners)) for s in solids]
    return Scenery(Heading(), terrain=Scene(terrains=(Terrain.drawn(outlines),))).solids


def faults_at_the_end(solids, start, ticks, made=as_blocks):
    around = made(solids)
    box, watch = Box(*start, 20, 20), UNSEEN
    for wish, end in ticks:
        found, watch = judge(Move(box, box := Box(*end, 20, 20), Vec(*wish)), watch, around)
    return " ".join(fault.kind.upper() if fault.is_serious else fault.kind for fault in found)


@pytest.mark.parametrize("name", MOVES)
def test_one_move(name):
    solids, start, wish, end, expected = MOVES[name]
    assert faults_at_the_end(solids, start, [(wish, end)]) == expected


@pytest.mark.parametrize("name", HABITS)
def test_several_moves(name):
    solids, start, ticks, expected = HABITS[name]
    assert faults_at_the_end(solids, start, ticks) == expected


ROWS = {
    name: (s, start, [(wish, end)], kinds) for name, (s, start, wish, end, kinds) in MOVES.items()
}
ROWS |= HABITS


@pytest.mark.parametrize(
    "name",
    [n for n, row in ROWS.items() if not any(s.feature or any(s.movement) for s in row[0])]
    + ["a walk up a ramp"],
)
def test_pixels_are_judged_as_blocks_are(name):
    solids, start, ticks, expected = ROWS[name]
    # A wall of pixels has a seam in every row, on which it may as well have snagged.
    expected = "SNAG" if name == "held to a wall" else expected
    assert faults_at_the_end(solids, start, ticks, as_pixels) == expected


@pytest.mark.parametrize(("gap", "expected"), [(0, "TUNNEL"), (16, "")])
def test_a_ragged_wall_is_not_too_much(gap, expected):
    teeth = [
        block(50 - y % 7, y, 9 + y % 5, 1) for y in range(-100, 300) if not 150 <= y < 150 + gap
    ]
    posts = [block(x, y, 1, 1) for x in range(80, 260, 17) for y in range(0, 110, 17)]
    move = [((260, 220), (270, 230))]
    assert faults_at_the_end(teeth + posts, (10, 10), move, as_pixels) == expected


@pytest.mark.parametrize("made", [as_blocks, as_pixels])
def test_one_step_may_go_over_a_hill_but_not_over_a_wall_as_high(made):
    hill = [block(50, 80, 20, 20, slope="bottom-right"), block(70, 80, 20, 20, slope="bottom-left")]
    step = [((100, 1), (120, 80))]
    assert faults_at_the_end([FLOOR, *hill], (20, 80), step, made) == ""
    assert faults_at_the_end([FLOOR, block(50, 80, 40, 20)], (20, 80), step, made) == "TUNNEL"


@pytest.mark.parametrize("made", [as_blocks, as_pixels])
def test_a_corner_may_stay_sunk_in_a_slope_but_not_in_a_wall(made):
    def after_resting(solid, place):
        return faults_at_the_end([FLOOR, solid], place, [((0, 0), place)] * 8, made)

    assert after_resting(RAMP, (50, 54)) == "inside"
    assert after_resting(block(50, 80, 200, 20, slope="bottom-right"), (140, 70)) == "inside"
    assert after_resting(block(50, 80, 200, 20, slope="bottom-right"), (140, 73)) == "INSIDE"
    assert after_resting(block(50, 99, 40, 1), (40, 80)) == "INSIDE"
    assert after_resting(block(50, 94, 40, 6), (35, 75)) == "INSIDE"
    assert after_resting(THICK_WALL, (34, 40)) == "INSIDE"
    assert after_resting(THICK_WALL, (34, -16)) == "INSIDE"


@pytest.mark.parametrize(("fall", "kinds"), [(4, ["stuck"]), (0, [])])
def test_a_logged_body_sticks_to_a_wall_only_if_its_fall_was_made_and_taken_back(fall, kinds):
    """A game that never makes the fall may mean its player to cling there."""
    box = Box(30, 40, 20, 20)
    move = Move(box, box, Vec(2, 4), is_logged=True, tried=[box.moved(Vec(2, fall)), box])
    faults, _ = judge(move, UNSEEN, as_blocks([WALL]))
    assert [fault.kind for fault in faults] == kinds


def test_the_tables_show_every_kind_that_geometry_can():
    shown = {
        kind for row in (*MOVES.values(), *HABITS.values()) for kind in row[-1].lower().split()
    }
    assert shown == FAULT_KINDS.keys() - {"error", "escape"}


def test_a_new_kind_needs_only_its_line_and_its_test(monkeypatch, cli, tmp_path):
    """The recipe in docs/architecture.md."""
    monkeypatch.setitem(FAULT_KINDS, "drift", None)
    drift = Kind("drift", "A body drifts", "Hold it still.")
    monkeypatch.setattr(
        "visualizer.referee.judge.find_teleport", lambda *_: drift.fault(phrase("drifts"))
    )
    outcome = cli("run", SCENES / "ramp.toml", "--faults", "--check", "--json")
    assert (outcome.status, "drift" in {line["kind"] for line in outcome.lines}) == (1, True)
    trial = Trial(Box(0, 0, 9, 9), Vec(1, 1), ())
    stage = TrialScenes(replace(course(), rule_set="repaired"))
    (tick,) = stage.ticks_of(trial, explains=True)
    assert CureTests(stage, trial, next(tick.faults()), 1).cure() == "Hold it still."


@pytest.mark.parametrize(("has_seam", "kinds"), [(False, []), (True, ["snag"])])
def test_a_stop_by_a_hair_is_a_snag_only_at_a_seam(has_seam, kinds):
    blocks = [Box(24 - 1e-13, -32, 32, 32), Box(24 - 1e-13, 0, 32, 32)][: 1 + has_seam]
    around = FewSolids([Solid(box, Owner("object", i)) for i, box in enumerate(blocks)])
    faults, _ = judge(Move(Box(0, 0, 24, 30), Box(0, 0, 24, 30), Vec(0, -3)), UNSEEN, around)
    assert [fault.kind for fault in faults] == kinds
