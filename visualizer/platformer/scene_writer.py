"""Writing a scene as a file that a person can read, and that replays exactly."""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from visualizer.core.errors import InputError
from visualizer.core.files import is_file, read_text, write_whole
from visualizer.core.samples import reference_to
from visualizer.core.saving import save_output
from visualizer.core.toml import Draft, as_in, parse_toml, revise_table, toml_lines, toml_value
from visualizer.platformer.scene_reader import KEY_NAMES, VERSION, scene_from
from visualizer.platformer.scenes.ground import Terrain
from visualizer.platformer.scenes.route import Tour
from visualizer.platformer.scenes.scene import Body, Scene
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.usercode.function import split_spec


def check_scene_name(path: Path) -> None:
    if path.suffix.lower() != ".toml":
        raise InputError(f"{path.name}: a scene's name must end in .toml, so that it opens again")


def write_scene(scene: Scene, path: Path) -> None:
    """To a path that holds nothing of the user's."""
    check_scene_name(path)
    write_whole(path, scene_text(scene, path.parent).encode())


def save_scene(scene: Scene, path: Path, source: Path | None = None) -> Path | None:
    """One that a command has made. Returns the copy of a file that was there and had to be kept."""
    return save_output(path, scene_bytes(scene, path, source))


def scene_bytes(scene: Scene, path: Path, source: Path | None) -> bytes:
    """To be saved at `path`, with the comments of the scene that is there or else of `source`."""
    check_scene_name(path)
    text = scene_text(scene, path.parent)
    for file in filter(None, (path, source)):
        with suppress(InputError):  # It is no scene.
            if is_file(file) and (draft := Draft(read_text(file))).has_comments:
                return as_in(file, _revised(draft, file.parent, text, path.parent))
    return text.encode()


def _revised(draft: Draft, its_folder: Path, text: str, folder: Path) -> str:
    was, wanted = _as_we_write(draft.numbered, its_folder), _as_we_write(text, folder)
    # What we would not have written, such as a player's usual speed, may contradict an edit.
    for known in (was, parse_toml(draft.numbered)):
        with suppress(ValueError, TOMLKitError):
            revise_table(document := tomlkit.parse(draft.numbered), tomlkit.parse(text), known)
            if _as_we_write(edited := document.as_string(), folder) == wanted:
                return draft.restored(edited)
    return draft.restored(text)


def _as_we_write(text: str, folder: Path) -> dict[str, Any]:
    return parse_toml(scene_text(scene_from(parse_toml(text), folder), folder))


def scene_text(scene: Scene, folder: Path | None = Path()) -> str:
    """Files are named relative to `folder`. None is for a copy that stays on this machine."""
    head = {"version": VERSION, **_unusual(scene, "about"), "rules": scene.rule_set}
    art = {"art": reference_to(scene.art.path, folder)} if scene.art else {}
    art |= {"art_level": scene.art.level} if scene.art and scene.art.level else {}
    head |= {"found_with": _portable(scene.found_with, folder)} if scene.found_with else {}
    sections = [toml_lines(head | _unusual(scene, "gravity", "top_down", "ticks") | art)]
    if scene.notes:
        sections.append(_array("notes", scene.notes))
    if scene.keys:
        sections.append(_array("input", _held_runs(scene.keys)))
    for name, changes in (("overrides", scene.overrides), ("cure", scene.cure)):
        sections += [[f"[{name}]", *toml_lines(changes)]] if changes else []
    sections += [_tilemap(tilemap) for tilemap in scene.tilemaps]
    sections += [_terrain(terrain, folder) for terrain in scene.terrains]
    sections += [_body(body) for body in scene.bodies]
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _portable(spec: str, folder: Path | None) -> str:
    """From a folder far away, the path would spell out all of the user's own."""
    file, name = split_spec(spec, "")
    path = Path(file).resolve()
    is_far = folder and path.parts[:2] != folder.resolve().parts[:2]
    home = Path.cwd() if is_far and path.is_relative_to(Path.cwd()) else folder
    return f"{reference_to(path, home)}:{name}"


def _unusual(value: Any, *names: str) -> dict[str, object]:
    """The named fields that differ from their defaults."""
    defaults = {field.name: field.default for field in fields(value)}
    return {name: getattr(value, name) for name in names if getattr(value, name) != defaults[name]}


def _array(name: str, values: Sequence[object]) -> list[str]:
    return [f"{name} = [", *(f"  {toml_value(value)}," for value in values), "]"]


def _held_runs(keys: bytes) -> list[dict[str, object]]:
    runs: list[dict[str, object]] = []
    first = 1
    for held, ticks in itertools.groupby(keys):
        last = first + len(bytes(ticks)) - 1
        # A closing rest is kept too: it holds the length of the recording.
        if held or last == len(keys):
            names = [name for name, key in KEY_NAMES.items() if held & key]
            runs.append({"from": first, "to": last, "keys": names})
        first = last + 1
    return runs


def _route(route: Tour | None) -> dict[str, object]:
    if route is None:
        return {}
    pace = {"leg_ticks": route.leg_ticks} if route.leg_ticks else {"speed": route.speed}
    return {"path": route.points, **pace, **_unusual(route, "once")}


def _terrain(terrain: Terrain, folder: Path | None) -> list[str]:
    if terrain.outlines:
        lines = ["[[mask]]", *toml_lines(_unusual(terrain, "steepest"))]
        for name, is_open in (("polygons", False), ("lines", True)):
            drawn = [outline.points for outline in terrain.outlines if outline.is_open == is_open]
            lines += _array(name, drawn) if drawn else []
        return lines
    head = {"image": reference_to(terrain.path, folder), "solid": terrain.mask.rule}
    outside = {} if terrain.mask.outside == "air" else {"outside": terrain.mask.outside}
    rest = _unusual(terrain, "invert", "offset", "steepest")
    probing = _unusual(terrain.settings, *vars(terrain.settings))
    return ["[[mask]]", *toml_lines(head | outside | rest | probing)]


def _tilemap(tilemap: Tilemap) -> list[str]:
    width, height = tilemap.tile_size
    head = {"tile_size": width if width == height else tilemap.tile_size}
    legend = {
        character: {"solid": tile.solid} | _unusual(tile, "slope", "part", "one_way", "attributes")
        for character, tile in tilemap.legend.items()
    }
    return [
        "[[tilemap]]",
        *toml_lines(head | _unusual(tilemap, "offset", "velocity") | _route(tilemap.route)),
        *_array("rows", tilemap.rows),
        "[tilemap.legend]",
        *toml_lines(legend),
    ]


def _body(body: Body) -> list[str]:
    head = {"name": body.name, "group": body.group, "box": body.box}
    rest = _unusual(body, "velocity", "wishes", "state", "behaviour", "response", "role", "outline")
    if body.behaviour == "player":
        rest |= _unusual(body, "speed", "jump")
    return ["[[object]]", *toml_lines(head | rest | _route(body.route))]
