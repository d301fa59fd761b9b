"""A find holds the game's own frames, its boxes are the game's, and its films show both."""

import io
import random
from dataclasses import replace

import pytest
from PIL import Image, ImageSequence

from tests.helpers import SAMPLES, slow_but_for_one
from tests.hunts import games
from tests.hunts.reported import REPORTED
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.encoders import png_bytes
from visualizer.hunts.game.choices import game_of
from visualizer.hunts.game.examining import Examiner
from visualizer.hunts.game.experiments.understanding import understand_game
from visualizer.hunts.game.find_file import read_find
from visualizer.hunts.game.footage import Footage, footage_of, image_of
from visualizer.hunts.game.hunting import hunt_game
from visualizer.hunts.game.replaying import retry
from visualizer.usercode.game.protocol import Screenshot, holding

TOWER = SAMPLES / "games" / "tower.find.json"
HERO = (0xD0, 0x4A, 0x3A)
DUCK = (REPORTED / "duck.py").read_text()


@pytest.fixture(scope="module")
def duck(tmp_path_factory):
    (script := tmp_path_factory.mktemp("duck") / "main.py").write_text(DUCK)
    (find,) = hunt_game(*game_of(script, {"frames": 1500})).finds
    return find


def test_each_frame_shows_the_player_where_its_box_is(duck):
    pictures, corner = duck.case.footage.pictures(), duck.case.footage.box.origin
    shots = list(enumerate(duck.case.frames, duck.case.first_tick))[
        : duck.tick - duck.case.first_tick
    ]
    middles = {pictures[tick].getpixel((shot.player.centre - corner).pixel) for tick, shot in shots}
    assert len(shots) > 20 and middles == {(255, 165, 0, 255)}


def test_while_stepping_the_box_is_what_the_variables_say(duck):
    for find in duck.members:
        for line in (each for each in find.case.detail.lines if "self.rect" in each.variables):
            assert line.variables["self.rect"] == "Rect({:g}, {:g}, {:g}, {:g})".format(
                *line.player
            )
    assert {line.player.height for f in duck.members for line in f.case.detail.lines} == {16, 30}


CAMERAS = {
    "an offset": "screen.blit(image, hero.move(100 - hero.x, 0))\n"
    "for wall in walls:\n    screen.blit(tile, wall.move(100 - hero.x, 0))",
    "a canvas that is then cleared": "world.blit(image, hero)\n"
    "screen.blit(world, (0, 0), (hero.x - 60, 0, 320, 200))\nworld.fill(0)",
}


@pytest.mark.parametrize("camera", slow_but_for_one(CAMERAS, "an offset"))
def test_the_pictures_follow_the_games_camera(tmp_path, camera):
    surfaces = "world, tile, image = map(pygame.Surface, ((900, 200), (32, 32), (20, 30)))"
    setup = f"{games.RECTS}{surfaces}\nimage.fill('orange')\ntile.fill('gray')"
    source = games.game(then=f"screen.fill(0)\n{CAMERAS[camera]}", setup=setup)
    (script := tmp_path / "main.py").write_text(source)
    game, choices = game_of(script, {})
    with Examiner(game) as examiner:
        examiner.use(understand_game(examiner.plain, choices))
        reply = examiner.filmer.film((holding("right"),) * 24, 20, Box(40, 90, 200, 100))
    for frame, shot in zip(reply.frames, reply.pictures, strict=True):
        corners = frame.player.moved(Vec(-shot.left, -shot.top)).grown(-0.5).corners
        assert {image_of(shot).getpixel(at.pixel) for at in corners} == {(255, 165, 0, 255)}


KEEPS_ITS_FEET = "self.rect.update(self.rect.x, self.rect.bottom - height, 22, height)"
IF_THERE_IS_ROOM = """grown = pygame.Rect(self.rect.x, self.rect.bottom - height, 22, height)
            self.rect.update(grown if grown.collidelist(walls) < 0 else self.rect)"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mend", "outcome"), [(KEEPS_ITS_FEET, "still there"), (IF_THERE_IS_ROOM, "fixed")]
)
def test_a_search_tells_half_a_fix_from_a_whole_one(duck, tmp_path, mend, outcome):
    source = DUCK.replace("self.rect.height = height", mend).replace("* 4", "* 3")
    (script := tmp_path / "main.py").write_text(source)
    result = retry(replace(duck, symptoms=()), *game_of(script, {}))
    assert (result.outcome, result.searched > 0) == (outcome, True)


def test_a_film_waits_at_the_fault_and_runs_none_of_the_game(cli, tmp_path):
    (find := tmp_path / "a.find.json").write_bytes(TOWER.read_bytes())
    assert cli("run", find, "--faults", "--figure", tmp_path / "bug.gif").status == 0
    frames = ImageSequence.all_frames(Image.open(tmp_path / "bug.gif"))
    lengths = [frame.info["duration"] for frame in frames]
    stored = read_find(find)
    assert lengths.index(max(lengths)) == stored.tick - stored.case.first_tick
    assert all(HERO in {c for _, c in f.convert("RGB").getcolors(256)} for f in frames)


def test_frames_that_do_not_compress_are_kept_within_a_megabyte():
    chance = random.Random(1)
    noise = (Image.frombytes("RGB", (320, 200), chance.randbytes(192_000)) for _ in range(12))
    footage = footage_of([Screenshot(png_bytes(each), 5, 7) for each in noise], 100, 3)
    assert (len(footage.webp) < 750_000, [*footage.pictures()]) == (True, [*range(100, 112)])


def test_frames_that_are_alike_keep_their_ticks():
    colours = ["red"] * 3 + ["blue"] * 2 + ["red"]
    shots = [Screenshot(png_bytes(Image.new("RGB", (9, 9), each)), 0, 0) for each in colours]
    pictures = footage_of(shots, 1, 0).pictures()
    assert [pictures[tick].getpixel((0, 0))[0] for tick in range(1, 7)] == [255] * 3 + [0, 0, 255]


def test_damaged_or_huge_frames_are_refused():
    Image.new("RGB", (2000, 2000)).save(huge := io.BytesIO(), "WEBP")
    for data, side in ((b"RIFF", 9), (huge.getvalue(), 2000)):
        with pytest.raises(InputError, match="damaged"):
            Footage(data, Box(0, 0, side, side), 1).pictures()
