"""What a game is asked about a suspected fault, and how long a hunt goes on looking for one."""

import dataclasses
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.hunts.games import HEAD, RECTS, SOUND_MOVE, game
from visualizer.hunts.game import hunting
from visualizer.hunts.game.choices import game_of
from visualizer.hunts.game.examining import Examiner
from visualizer.hunts.game.experiments.understanding import understand_game
from visualizer.usercode.game.protocol import holding

pytestmark = pytest.mark.slow

# It is sound but for the letter keys, which only these tests press.
_TRICKS = game(
    """
    is_inside, is_at_a_wall = (hero.move(by, 0).collidelist(walls) >= 0 for by in (0, 1))
    is_on_the_floor = hero.bottom == 160 and hero.move(0, 1).collidelist(walls) >= 0
    if is_inside:
        hero.x += min(dx, 0) * (not is_trapped)
    elif is_at_a_wall and (keys[pygame.K_s] or keys[pygame.K_t]):
        hero.x, is_trapped = hero.x + 1, keys[pygame.K_t]
    elif is_on_the_floor and keys[pygame.K_v]:
        hero.move_ip(3, -64)
    elif keys[pygame.K_c] and hero.move(1, -40).collidelist(walls) >= 0:
        hero.move_ip(3, -64)
    else:"""
    + SOUND_MOVE.replace("\n    ", "\n        "),
    """
    if keys[pygame.K_b] and not is_inside:
        walls.append(pygame.Rect(hero.x - 22, 128, 32, 32))
    """,
    RECTS + "is_trapped = False",
)
_SLIGHT_OVERLAP, _TRAP, _VAULT, _CLIMB, _BOMB = "stvcb"


def _written(folder, source, **flags):
    (folder / "main.py").write_text(source)
    return game_of(folder / "main.py", flags)


@pytest.fixture(scope="module")
def tricks(tmp_path_factory):
    told = {"player": "hero", "solids": "walls", "keys": "left,right"}
    played, choices = _written(tmp_path_factory.mktemp("tricks"), _TRICKS, **told)
    with Examiner(played) as examiner:
        known = understand_game(examiner.plain, choices)
        yield SimpleNamespace(known=known, examiner=examiner.use(known))


@pytest.fixture
def fault_of(tricks):
    """Of a key that is pressed at the pillar. None if it is suspected, and then found meant."""

    def press(key):
        route = (holding("right"),) * 30 + (holding(key),) + (holding(),) * 12
        (seen,) = tricks.examiner.sightings(route, 0)
        found = tricks.examiner.confirm(seen)
        return None if found is True else found.fault

    return press


def test_a_slight_overlap_is_serious_only_if_no_key_frees_the_player(fault_of):
    slight, trap = fault_of(_SLIGHT_OVERLAP), fault_of(_TRAP)
    assert (slight.kind, slight.is_serious) == ("inside", False)
    assert (trap.is_serious, "cannot get out" in trap.explanation) == (True, True)


def test_an_overlap_is_a_fault_only_if_the_solid_was_there_first(fault_of):
    assert fault_of(_SLIGHT_OVERLAP)
    assert not fault_of(_BOMB)


def test_a_leap_onto_a_wall_is_a_jump_if_it_needs_the_floor_and_not_the_wall(fault_of):
    assert not fault_of(_VAULT)
    assert fault_of(_CLIMB).kind == "teleport"


def test_a_change_of_level_excuses_an_overlap_with_solids_that_cannot_be_taken_away(
    tricks, fault_of, monkeypatch
):
    kinds = tricks.known.kinds
    unproven = {kind: conduct._replace(is_proven=False) for kind, conduct in kinds.known.items()}
    monkeypatch.setattr(kinds, "known", unproven)
    assert fault_of(_SLIGHT_OVERLAP)
    assert not fault_of(_BOMB)


# The bat first meets the ball while the keys are being tried.
_PONG = f"""{HEAD}
ball, bat, across, down = pygame.Rect(156, 96, 8, 8), pygame.Rect(10, 70, 10, 60), -4, 0
walls = [pygame.Rect(0, top, 320, 20) for top in (-20, 200)]
while True:
    pygame.event.pump()
    keys = pygame.key.get_pressed()
    bat.y = min(max(bat.y + 3 * (keys[pygame.K_DOWN] - keys[pygame.K_UP]), 0), 140)
    ball.move_ip(across, down)
    if ball.colliderect(bat) and across < 0:
        off_centre = abs(ball.centery - bat.centery) // 4
        across, down = 4 + off_centre, 1 + off_centre
    across = -4 if ball.right > 320 else 4 if ball.left < 0 else across
    for wall in walls:
        if ball.colliderect(wall):
            ball.y, down = (wall.top - ball.h, -2) if down > 0 else (wall.bottom, 2)
    pygame.display.flip()
    clock.tick(60)
"""


def test_a_bat_that_goes_up_and_down_is_the_player_and_not_the_ball_that_it_steers(tmp_path):
    assert hunting.work_out(*_written(tmp_path, _PONG, solids="walls")).watched.player == "bat"


_USUAL_FRAMES, _SECONDS = 1500, 100


@pytest.fixture
def hunt_of(tricks, tmp_path, monkeypatch):
    """Of a game with the same hero and walls, which need not be worked out again."""
    monkeypatch.setattr(hunting, "_SEARCHED_LINES", 0)
    monkeypatch.setattr(hunting, "_FEWEST_FRAMES", _USUAL_FRAMES)

    def hunt(source, seconds_gone=0, other_keys="", **said):
        known, times = tricks.known, iter([0])
        known = known._replace(controls=replace(known.controls, others=tuple(other_keys)))
        monkeypatch.setattr(hunting, "understand_game", lambda *_: known)
        clock = SimpleNamespace(monotonic=lambda: next(times, seconds_gone))
        monkeypatch.setattr(hunting, "time", clock)
        played, choices = _written(tmp_path, source, seconds=_SECONDS)
        return hunting.hunt_game(played, dataclasses.replace(choices, **said))

    return hunt


def test_the_search_is_doubled_while_a_pass_has_still_to_be_earned(hunt_of):
    hunt = hunt_of(game(SOUND_MOVE.replace("+= dx", "+= max(dx, 0)")))
    assert "the key left never moved the player" in hunt.doubt
    assert hunt.frames > 1.7 * _USUAL_FRAMES


def test_a_sound_game_gets_the_usual_search_though_it_takes_the_time_for_examining(hunt_of):
    hunt = hunt_of(game(), seconds_gone=80)
    assert (hunt.doubt, hunt.cut_short) == ("", "")
    assert 0.9 * _USUAL_FRAMES < hunt.frames < 1.7 * _USUAL_FRAMES


def test_a_search_that_has_seen_a_serious_fault_leaves_time_to_examine_it(hunt_of):
    hunt = hunt_of(game(then="assert hero.x < 100"), seconds_gone=80, frames=4000)
    assert (hunt.serious, hunt.cut_short) == (1, "to finish the search")


@pytest.mark.parametrize(("may_be_accepted", "told"), [(False, 5), (True, 6)])
def test_only_five_errors_at_a_line_are_told_unless_some_may_be_accepted(
    hunt_of, may_be_accepted, told
):
    then = """
    for letter in "abcdef":
        if keys[ord(letter)]:
            raise KeyError(letter)
    assert not keys[pygame.K_g]
    """
    hunt = hunt_of(game(then=then), other_keys="abcdefg", frames=600, is_thorough=may_be_accepted)
    errors = sorted(find.origin.how.partition(":")[0] for find in hunt.finds)
    assert errors == ["AssertionError", *["KeyError"] * told]
