"""Where in the picture the reader takes hold of a field that varies."""

from visualizer.core.geometry import Vec
from visualizer.tutorials.film import Film, Layout
from visualizer.workspace.modes.ball.mode import BallMode
from visualizer.workspace.modes.probe.mode import ProbeMode
from visualizer.workspace.modes.scene.mode import SceneMode

_LONGEST_AIM_PX = 60
_MARGIN_PX = 10


def handles_of(film: Film, take: int, layout: Layout) -> list[list[float] | None]:
    """For each field, x and y, and then those of the point that it aims from, if it does."""
    shot = film.leads[take]
    if len(layout.boxes) > 1 or any(other.subject != shot.subject for other in film.leads):
        return [None] * len(film.vary)  # The picture would move under the pointer.
    room = layout.boxes[0].grown(-_MARGIN_PX)
    camera = shot.camera(len(shot.frames) - 1, layout.boxes[0], layout.is_narrow)
    mode, variant, places = shot.mode, film.variants[take], dict[str, list[Vec]]()
    if isinstance(mode, ProbeMode) and (story := mode.story):
        figure = story.figure(story.last, 1, camera, shot.style, True)
        places = {name: [camera.to_screen(at)] for name, at in figure.handles().items()}
        centre = mode.settings.at if mode.settings.shape else None
        places["at"] = [camera.to_screen(centre or story.probe.point)]
    elif isinstance(mode, BallMode) and mode.settings.start:
        start = camera.to_screen(mode.settings.start)
        fastest = max(each.length for each in film.vary.get("velocity", [Vec(1, 0)])) or 1
        places["velocity"] = [start + mode.settings.velocity * (_LONGEST_AIM_PX / fastest), start]
    elif isinstance(mode, SceneMode) and "start_at" in variant:
        scene = mode.editor.scene
        box = scene.bodies[scene.index_of(shot.view.body_change.name) or 0].box
        places["start_at"] = [camera.to_screen(box.centre)]
    if "from" in variant:
        places["from"] = [camera.to_screen(variant["from"])]
    return [
        [round(part, 1) for at in places.get(name, ()) for part in room.nearest(at)] or None
        for name in film.vary
    ]
