import pytest
from hypothesis import given
from PIL import Image

from tests.helpers import SAMPLES, examples, opens_or_is_refused, same_run_when_saved
from tests.mutations import mutated
from visualizer import InputError, load_scene, run_scene
from visualizer.referee.solids import SOLID, Tile

CAVE = SAMPLES / "levels" / "ice-cave.stl"
TILESET = """(supertux-tiles
  (tile (id 1) (solid #t)) (tile (id 1) (water #t))
  (tile (id 2) (unisolid #t) (data 2))
  (tile (id 3) (slope-type 67) (ice #t))
  (tile (id 4) (object-name "coin")) (tile (id 5) (object-name "brick"))
  (tiles (width 3) (height 1) (ids 0 1 2) (offset 10) (attributes 1 19 1026) (datas 0 16)))"""


@pytest.fixture
def level(tmp_path):
    (tmp_path / "Images").mkdir()
    (tmp_path / "Images" / "TILES.strf").write_text(TILESET)
    (tmp_path / "levels" / "one").mkdir(parents=True)

    def write(*entries, head="(version 3)"):
        path = tmp_path / "levels" / "one" / "a.stl"
        path.write_text(f'(supertux-level {head} (sector (name "main") {" ".join(entries)}))')
        return path

    return write


def tilemap(tiles, width, height=1, more=""):
    return f"(tilemap (solid #t) (width {width}) (height {height}) {more} (tiles {tiles}))"


def tiles_of(scene, row=0):
    first = scene.tilemaps[0]
    return [first.legend.get(character) for character in first.rows[row]]


def test_every_kind_of_tile(level):
    scene = load_scene(level(tilemap("1 2 3 4 5 11 12 99", 8)))
    assert tiles_of(scene) == [
        SOLID,
        Tile(True, one_way="left"),
        Tile(True, "top-left", "right", None, ("ice",)),
        None,
        SOLID,
        Tile(True, "bottom-left", "lower", "slope"),
        Tile(attributes=("hurts",)),
        None,
    ]
    notes = " ".join(scene.notes)
    assert all(word in notes for word in ("Left out: coin", "solids: brick", "tile 99"))


def test_runs_of_tiles(level):
    scene = load_scene(level(tilemap("-3 0 1 -2 1", 3, 2)))
    assert scene.tilemaps[0].rows == ("...", "###")


def test_only_solid_visible_maps_count_and_the_rest_is_listed(level):
    others = "(tilemap (solid #f))", tilemap("1", 1, more="(alpha 0.2)"), "(jumpy) (jumpy)"
    scene = load_scene(level(tilemap("1", 1), *others))
    assert len(scene.tilemaps) == 1
    assert (
        "jumpy (2), tilemap that is not solid, solid tilemap that starts faded" in scene.notes[-1]
    )


@pytest.mark.parametrize(("spawn_y", "top"), [(0, 32), (32, 32)])
def test_the_player_stands_at_the_main_spawn_point(level, spawn_y, top):
    spawns = f'(spawnpoint (name "b") (x 0) (y 0)) (spawnpoint (name "main") (x 32) (y {spawn_y}))'
    scene = load_scene(level(tilemap("-6 0 -3 1", 3, 3), spawns))
    assert scene.bodies[0].box[:2] == (32, top)


def test_without_a_spawn_point_the_player_stands_on_the_ground(level):
    *_, last = run_scene(load_scene(level(tilemap("-6 0 -3 1", 3, 3))), 20)
    assert last.boxes["player"].bottom == pytest.approx(64, abs=0.01)


@pytest.mark.parametrize(
    ("mode", "owner", "lefts"),
    [
        ("circular", "(running #t)", [0, 64, 96, 128, 64, 0]),
        ("pingpong", "(running #t)", [0, 64, 96, 128, 96, 64]),
        ("oneshot", "(running #t)", [0, 64, 96, 128, 128, 128]),
        ("circular", "(running #t) (starting-node 1)", [64, 96, 128, 64, 0, 64]),
        ("circular", "(running #f) (starting-node 2)", [128] * 6),
        ("circular", "", [0] * 6),
        ("circular", "(starting-node 9)", [128] * 6),
        ("circular", "(starting-node -1)", [0] * 6),
    ],
)
def test_a_tilemap_keeps_to_its_path(level, tmp_path, mode, owner, lefts):
    nodes = "(node (x 0) (y 9)) (node (x 64) (y 9) (time 2)) (node (x 128) (y 9) (time 2))"
    path = f'(path (name "p") (path (mode "{mode}") {nodes}))'
    scene = load_scene(level(path, tilemap("1", 1, more=f'(path-ref "p") {owner}')))
    assert [scene.tilemaps[0].offset_at(64 * s) for s in range(6)] == [(x, 9) for x in lefts]
    assert same_run_when_saved(scene, tmp_path, 200)


def test_a_platform_takes_its_size_from_its_sprite(level, tmp_path):
    (tmp_path / "Images" / "p.sprite").write_text("(supertux-sprite (action (hitbox 1 2 96 16)))")
    platform = (
        '(platform (sprite "/images/p.sprite") (path (node (x 5) (y 6)) (node (x 69) (y 6))))'
    )
    [tick] = run_scene(load_scene(level(platform)), 1)
    assert tick.boxes["platform"] == (6, 6, 96, 16)


def test_what_a_platform_cannot_do_here_is_noted(level, tmp_path):
    Image.new("RGBA", (100, 20)).save(tmp_path / "Images" / "p.png")
    sprite = '(supertux-sprite (action (unisolid #t) (hitbox 4 2) (images "p.png")))'
    (tmp_path / "Images" / "p.sprite").write_text(sprite)
    path = "(handle (scale_x 0.5)) (path (node (x 5) (y 6)))"
    scene = load_scene(level(f'(platform (sprite "/images/p.sprite") {path})'))
    assert scene.bodies[1].box == (5, 6, 96, 18)
    assert all(word in " ".join(scene.notes) for word in ("unisolid", "handle"))


def test_a_heavy_brick_is_a_block(level):
    (_, brick) = load_scene(level("(heavy-brick (x 64) (y 32))")).bodies
    assert (brick.group, brick.box) == ("static", (64, 32, 32, 32))


def test_a_tileset_may_import_another(level, tmp_path):
    more = '(supertux-tiles (import-tileset (file "images/tiles.strf") (start 2) (offset 100)))'
    (tmp_path / "more.strf").write_text(more)
    scene = load_scene(level(tilemap("101 102", 2), head='(version 3) (tileset "more.strf")'))
    assert tiles_of(scene) == [None, Tile(True, one_way="left")]
    (tmp_path / "more.strf").write_text(more.replace("images/tiles", "more"))
    with pytest.raises(InputError, match="imports itself"):
        load_scene(level(head='(version 3) (tileset "more.strf")'))


def test_sector_tileset_and_save_on_the_command_line(cli, tmp_path):
    stray = tmp_path / "stray.STL"
    stray.write_bytes(b"\xef\xbb\xbf" + CAVE.read_bytes().replace(b"\n", b"\r\n"))
    assert "--tileset" in cli("run", stray, "--ticks", 1).err
    flags = "--tileset", CAVE.with_name("tiles.strf"), "--ticks", 30, "--json"
    ran = cli("run", stray, *flags, "--sector", "Cellar", "--save", tmp_path / "cellar.toml")
    again = cli("run", tmp_path / "cellar.toml", "--ticks", 30, "--json")
    assert ran.lines[-1]["objects"] == again.lines[-1]["objects"]
    assert ran.lines[-1]["objects"]["player"]["box"][1] == pytest.approx(96 - 30.8, abs=0.01)
    assert "Did you mean 'cellar'" in cli("run", stray, *flags, "--sector", "celar").err


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (tilemap("1 1 1", 2), "tilemap 1: it has 3 tiles, but 2 by 1 needs 2"),
        (tilemap("1 -1", 2), "not followed by an id"),
        (tilemap("-1 -1 1", 2), "not followed by an id"),
        (tilemap("-4000000000 1", 2), "4,000,000,000 tiles"),
        (tilemap("-16000000 1", 4000, 4000), "over the limit"),
        (tilemap("1 x", 2), "whole numbers"),
        ("(tilemap (tiles 1", "cut off"),
        ('(name "oops', "never closed"),
        ("(a " * 100_000, "nested deeper"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_level_says_why(level, entry, cause):
    with pytest.raises(InputError, match=f"a.stl: .*{cause}"):
        load_scene(level(entry))


@pytest.mark.parametrize("name", ["ice-cave.stl", "tiles.strf"])
def test_a_damaged_file_opens_or_is_refused(name, tmp_path):
    for file in ("ice-cave.stl", "tiles.strf"):
        (tmp_path / file).write_bytes(CAVE.with_name(file).read_bytes())
    text = CAVE.with_name(name).read_text().replace(" 0" * 8, " -8 0").replace(" 1" * 8, " -8 1")

    @examples(2.5)
    @given(mutated(text))
    def check(damaged):
        (tmp_path / name).write_text(damaged, encoding="utf-8")
        assert opens_or_is_refused(tmp_path / "ice-cave.stl")

    check()
