"""What a few frames of a game show of the thing that its player met."""

import pytest

from visualizer.core.geometry import Box
from visualizer.hunts.game.frames import Controls, GameFrame, Thing
from visualizer.hunts.game.guessing.contacts import Contacts
from visualizer.usercode.game.protocol import Sort, holding

NEAR = [Thing(Sort("", ("things",), "", "", True, False, False, False), Box(100, 100, 50, 100))]
WALK_TO_IT = [(x, 150) for x in (78, 81, 84, 87, 90, 90, 90, 90, 90, 90)]
FALL_INTO_IT = [(120, y) for y in (71, 80, 89, 98)]


def contacts(places):
    frames = [GameFrame(holding("d"), Box(x, y, 10, 10), NEAR) for x, y in places]
    return Contacts(frames, Controls({"left": "a", "right": "d"}))


@pytest.mark.parametrize(
    ("then", "sides"),
    [
        pytest.param([(87, 150)], ["right"], id="walks away"),
        pytest.param([(90, 153), (90, 157), (87, 160)], ["right"], id="falls and walks away"),
        pytest.param([(10, 150)], [], id="respawns"),
        pytest.param([(90, 153), (90, 157), (10, 150)], [], id="falls and respawns"),
    ],
)
def test_a_stop_counts_only_if_the_player_lives(then, sides):
    assert [stop.side for stop in contacts(WALK_TO_IT + then).stops()] == sides


@pytest.mark.parametrize(("next_y", "sides"), [(107, ["bottom"]), (91, [])])
def test_a_floor_that_pushes_back_a_frame_late_was_not_passed(next_y, sides):
    assert [each.side for each in contacts([*FALL_INTO_IT, (120, next_y)]).passes()] == sides


@pytest.mark.parametrize(
    ("end", "sides"), [((150, 150), ["left"]), ((93, 90), ["bottom"]), ((170, 150), [])]
)
def test_a_leap_is_a_throw_only_if_it_ends_at_a_face(end, sides):
    assert [stop.side for stop in contacts([*WALK_TO_IT[:5], end]).throws()] == sides
