"""Makes every picture in this folder, and the page of mistakes: `python -m screenshots.build`."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from visualizer import record
from visualizer.cli import figure
from visualizer.core.files import read_text, write_whole
from visualizer.core.samples import samples_folder
from visualizer.core.tables import Table
from visualizer.core.toml import parse_toml
from visualizer.figures.draw.encoders import png_bytes
from visualizer.hunts.game.choices import game_of
from visualizer.hunts.game.find_file import find_bytes
from visualizer.hunts.game.hunting import hunt_game
from visualizer.hunts.game.replaying import retry
from visualizer.hunts.game.run import GameRun
from visualizer.referee.mistakes import mistakes
from visualizer.tutorials.fields import FIELDS, merged, read_fields, view_of
from visualizer.tutorials.guide import Guide
from visualizer.tutorials.staging import Library, apply_view
from visualizer.window.hooks import Hooks
from visualizer.window.launch import lacks_display, open_window
from visualizer.workspace.find_views import view_of_find
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.workspace import Workspace

FOLDER = Path(__file__).parent
WINDOWS = parse_toml(read_text(FOLDER / "windows.toml"))
_MENDED_MOVE = """    for wall in walls:
        if box.colliderect(wall):
            box.x = wall.left - box.w if dx > 0 else wall.right
    box.y += dy
    for wall in walls:
        if box.colliderect(wall):
            box.y = wall.top - box.h if dy > 0 else wall.bottom
            has_hit = True
"""


def mended_tower() -> str:
    source = read_text(samples_folder() / "games" / "tower.py")
    first, last = source.index("    box.y += dy"), source.index("    return has_hit")
    return source[:first] + _MENDED_MOVE + source[last:]


def photograph_window(name: str) -> Image.Image:
    view = view_of(merged({}, read_fields(Table(WINDOWS[name], FIELDS), FOLDER)))
    guide = Guide(Workspace(Preferences(welcomed=True, window_size=(1280, 800))))
    apply_view(guide.workspace, view, Library().source_of(view))
    app = open_window(guide, Hooks(FOLDER), lacks_display())
    # imgui takes a few frames to settle its layout.
    for _ in range(6):
        app.frame(0)
        while guide.workspace.jobs.busy or guide.workspace.mode.playhead.is_working:
            app.frame(0)
    picture = app.picture()
    app.close()
    return picture


def mistakes_page() -> str:
    """The manual's, which is made from the same data as the finds' entries."""
    page = (FOLDER.parent / "docs" / "mistakes.md").read_text(encoding="utf-8")
    parts = [page[: page.index("\n## ")]]
    for each in mistakes().values():
        parts.append(f"## {each.seen}\n\nThis is `{each.name}`. {each.why}\n")
        parts.append(f"```py\n{each.wrong}```\n\n{each.cure}\n\n```py\n{each.right}```\n")
    return "\n".join(parts)


def film_the_sample() -> None:
    """Hunts it, keeps the find that its lesson shows, and films that and its fix."""
    games = samples_folder() / "games"
    find = hunt_game(*game_of(games / "tower.py", {"frames": 2000})).finds[0]
    write_whole(games / "tower.find.json", find_bytes(find))
    with TemporaryDirectory() as folder:
        (script := Path(folder) / "tower.py").write_text(mended_tower())
        for name, result in (("bug.gif", None), ("fix.gif", retry(find, *game_of(script, {})))):
            run = GameRun.of(find, games / "tower.find.json", result)
            figure.save(str(Path(folder) / name), view_of_find(run, name), source=run)
            write_whole(FOLDER / name, (Path(folder) / name).read_bytes())
    assert run.after
    write_whole(games / "tower-mended.jsonl", trace_of(run.after[0]).encode())


def trace_of(run: GameRun) -> str:
    """The player and the solids near it, for the lesson to show the fix."""
    near = [run.scenery_at(tick) for tick in run.ticks]
    boxes = {box for s in near for name, box in s.boxes.items() if s.role_of(name) == "solid"}
    scenery = {f"wall {serial}": box for serial, box in enumerate(sorted(boxes), 1)}
    heading = {"version": 1, "title": "The mended tower", "scenery": scenery}
    moves = (
        {"tick": at, "phase": "move", "boxes": {"hero": run.tick(at).boxes[run.body]}}
        for at in run.ticks
    )
    return "".join(f"{json.dumps(line)}\n" for line in (heading, *moves))


if __name__ == "__main__":
    write_whole(FOLDER.parent / "docs" / "mistakes.md", mistakes_page().encode())
    film_the_sample()
    record(FOLDER / "storyboard.toml")
    for name in WINDOWS:
        write_whole(FOLDER / f"{name}.png", png_bytes(photograph_window(name)))
