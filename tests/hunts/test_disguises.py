"""No verdict rests on what a game calls things."""

import pytest

from tests.hunts.test_game_styles import DOZEN, check_its_bug


@pytest.mark.slow
@pytest.mark.parametrize("name", DOZEN)
def test_a_bug_is_found_the_same_under_other_names_and_on_other_lines(hunted, name):
    check_its_bug(hunted, name, also_in_disguise=True)
