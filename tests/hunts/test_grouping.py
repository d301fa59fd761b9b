"""Finds are grouped by cause, by one rule for functions and games. No serious one is lost."""

from hypothesis import given
from hypothesis import strategies as st

from visualizer.core.text import phrase
from visualizer.hunts.finds import grouped, in_rows
from visualizer.hunts.game.recording import Cast, Detail, GameNames, Recording, game_find
from visualizer.referee.faults import Cause, Fault


def in_a_game(kind, is_serious, line=7, is_long=False, root=None):
    def at(number, **more):
        return Cause("game", file="game.py", line=number, code=f"x = {number}", **more)

    cause = at(line, condition=phrase("It was long") if is_long else None, root=root and at(root))
    recording = Recording("game.py", 0, [], Cast(GameNames("hero", ())), 0, [], Detail())
    return game_find(Fault(kind, is_serious, phrase("fails"), cause=cause), (5, 5), recording)


def test_what_also_happens_in_usual_frames_is_not_put_down_to_a_long_one():
    (find,) = grouped([in_a_game("tunnel", True, is_long=True), in_a_game("tunnel", True)])
    assert (find.origin.title, find.count) == ("tunnel", 2)


def test_a_minor_fault_does_not_hide_a_serious_one_after_a_long_frame():
    (find,) = grouped([in_a_game("inside", True, is_long=True), in_a_game("inside", False)])
    assert (find.origin.title, find.is_serious) == ("inside after a long frame", True)


def test_a_find_with_no_known_beginning_joins_one_that_has_it():
    (find,) = grouped([in_a_game("teleport", True), in_a_game("teleport", True, root=3)])
    assert (find.fault.cause.root.line, find.count) == (3, 2)


FINDS = st.builds(
    in_a_game,
    st.sampled_from(["inside", "tunnel"]),
    st.booleans(),
    st.integers(7, 8),
    st.booleans(),
    st.sampled_from([None, 3, 4]),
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
