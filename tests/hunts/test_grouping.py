"""Finds are grouped by cause, by one rule for functions and games. No serious one is lost."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from visualizer.core.text import phrase
from visualizer.hunts.finds import grouped, in_rows
from visualizer.hunts.game.recording import Cast, Detail, GameNames, Recording, game_find
from visualizer.referee.faults import Cause, Fault


def at(line, file="game.py", **more):
    return Cause("game", file=file, line=line, code=f"x = {line}", **more)


def in_a_game(kind, is_serious, line=7, is_long=False, root=None):
    cause = at(line, condition=phrase("It was long") if is_long else None, root=root)
    recording = Recording("game.py", 0, [], Cast(GameNames("hero", ())), 0, [], Detail())
    return game_find(Fault(kind, is_serious, phrase("fails"), cause=cause), (5, 5), recording)


def test_what_also_happens_in_usual_frames_is_not_put_down_to_a_long_one():
    (find,) = grouped([in_a_game("tunnel", True, is_long=True), in_a_game("tunnel", True)])
    assert (find.origin.title, find.count) == ("tunnel", 2)


def test_a_minor_fault_does_not_hide_a_serious_one_after_a_long_frame():
    (find,) = grouped([in_a_game("inside", True, is_long=True), in_a_game("inside", False)])
    assert (find.origin.title, find.is_serious) == ("inside after a long frame", True)


def test_a_find_with_no_known_beginning_joins_one_that_has_it():
    (find,) = grouped([in_a_game("teleport", True), in_a_game("teleport", True, root=at(3))])
    assert (find.fault.cause.root.line, find.count) == (3, 2)


def step(line, file="game.py"):
    return at(line, file, mistake="both-axes")


def push(line, undone_by):
    return at(line, mistake="stale-copy", root=at(undone_by))


@pytest.mark.parametrize(
    ("one", "other", "rows"),
    [
        pytest.param(step(3), step(4), 1, id="steps side by side"),
        pytest.param(step(3), step(9), 2, id="steps far apart"),
        pytest.param(step(3), step(4, "enemy.py"), 2, id="steps in two files"),
        pytest.param(step(3), at(4), 2, id="a step beside another mistake"),
        pytest.param(push(5, undone_by=2), push(9, undone_by=2), 1, id="pushes undone together"),
        pytest.param(push(5, undone_by=2), push(9, undone_by=7), 2, id="pushes undone apart"),
        pytest.param(at(3), at(4), 2, id="no known mistake"),
    ],
)
def test_two_lines_share_a_row_only_if_they_make_one_mistake(one, other, rows):
    finds = [in_a_game("teleport", True, 20, root=one), in_a_game("teleport", True, 30, root=other)]
    assert len(in_rows(finds)) == rows


FINDS = st.builds(
    in_a_game,
    st.sampled_from(["inside", "tunnel"]),
    st.booleans(),
    st.integers(7, 8),
    st.booleans(),
    st.sampled_from([None, at(3), at(4)]),
)


@given(st.lists(FINDS, max_size=6))
def test_each_line_with_a_serious_fault_keeps_a_serious_find(finds):
    def serious(among):
        return {(find.fault.kind, find.fault.cause.line) for find in among if find.is_serious}

    assert serious(grouped(finds)) == serious(finds)


@given(st.lists(FINDS, max_size=6))
def test_rows_lose_no_find_and_each_is_as_serious_as_its_worst(finds):
    rows = in_rows(finds)
    assert sum(len(row.members) for row in rows) == len(finds)
    assert all(row.is_serious >= each.is_serious for row in rows for each in row.symptoms)
