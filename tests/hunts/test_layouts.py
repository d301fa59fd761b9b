"""The boxes of a collection that is only numbers, from where its members stopped a body."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from visualizer.core.geometry import Box
from visualizer.hunts.game.experiments.layouts import (
    MemberContact,
    best_layout,
    measured,
    telling_fields,
)
from visualizer.hunts.game.level import beside
from visualizer.usercode.game.protocol import MemberTable

CELLS = [(row, column) for row in range(9) for column in range(12)]
GRID = MemberTable(
    {"class": ["int"] * len(CELLS), "at[0]": [r for r, _ in CELLS], "at[1]": [c for _, c in CELLS]},
    is_grid=True,
)
MET = [("left", 5, 0), ("right", 6, 7), ("right", 2, 11), ("bottom", 8, 3), ("bottom", 4, 9)]


def contacts(body, cell_at, seen=lambda box: box):
    for side, row, column in MET:
        box = seen(beside(body, side, cell_at(row, column)))
        yield MemberContact(side, box, {"at[0]": row, "at[1]": column})


@given(st.integers(8, 96), st.sampled_from([0, 130, -200]), st.booleans())
def test_a_grids_pitch_its_origin_and_the_order_of_its_indexes(pitch, origin, is_by_column):
    def cell_at(row, column):
        x, y = (row, column) if is_by_column else (column, row)
        return Box(x * pitch + origin, y * pitch + origin, pitch, pitch)

    layout, offsets = best_layout(GRID, [*contacts(Box(0, 0, 6, 6), cell_at)], is_sized=True)
    assert (layout.box_of({"at[0]": 3, "at[1]": 5}), {*offsets.values()}) == (cell_at(3, 5), {0})


def test_a_step_of_whole_cells_tells_the_pitch_where_one_stop_cannot():
    met = [MemberContact("right", Box(180, 64, 20, 20), {"at[0]": 2, "at[1]": 7})]
    pitches = [best_layout(GRID, met, True, step)[0].pitch for step in (0, 32)]
    assert pitches[0] != pitches[1] == 32


@pytest.mark.parametrize("corner", [(0, 0), (-10, -10)], ids=["by its corner", "by its middle"])
def test_a_body_of_unknown_size_is_measured(corner):
    def as_a_pixel(box):
        return Box(box.left - corner[0], box.top - corner[1], 1, 1)

    met = contacts(Box(0, 0, 20, 20), lambda row, x: Box(x * 32, row * 32, 32, 32), as_a_pixel)
    layout, offsets = best_layout(GRID, [*met], is_sized=False)
    assert (layout.pitch, measured(offsets)) == (32, Box(*corner, 20, 20))


def test_stops_that_no_layout_explains_give_none():
    def scattered(row, column):
        return Box(column * column * 9, row * row * 11, 20, 20)

    assert best_layout(GRID, [*contacts(Box(0, 0, 6, 6), scattered)], is_sized=True) is None


def test_a_kind_is_told_by_few_values_that_do_not_change():
    columns = {
        "class": ["Tile"] * 8,
        "each.a": list(range(8)),
        "each.b": [0, 1] * 4,
        "each.c": [0, 0, 1, 1] * 2,
    }
    later = MemberTable(columns | {"each.c": [1, 1, 2, 2] * 2})
    assert telling_fields(MemberTable(columns), later, None) == ("class", "each.b")
