"""The round handles by which a reader drags a varied field in a page's picture."""

from collections.abc import Iterator, Sequence

from visualizer.core.geometry import Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.strokes import span_inside
from visualizer.tutorials.fields import described
from visualizer.tutorials.film import Film, Layout
from visualizer.tutorials.shot import Shot
from visualizer.workspace.modes.ball import BallMode
from visualizer.workspace.modes.probe import ProbeMode
from visualizer.workspace.modes.scene.mode import SceneMode

_DRAGGED = ("at", "from", "velocity", "previous", "incoming", "start_at")
_LONGEST_AIM_PX = 60
_MARGIN_PX = 14


def handles_of(film: Film, take: int, layout: Layout) -> list[list[float] | None]:
    """For each field, x and y, and then those of the point that it aims from, if it does."""
    shot, room = film.leads[take], layout.boxes[0].grown(-_MARGIN_PX)
    camera = shot.camera(len(shot.frames) - 1, layout.boxes[0], layout.is_narrow)
    places = _places_in(shot, camera, film.vary.get("velocity", [Vec(1, 0)]))
    if start := film.variants[take].get("from"):
        places["from"] = [camera.to_screen(start)]
    held = {n: places[n] for n in film.vary.keys() & places if _holds_still(film, take, n)}
    kept = ([room.nearest(at).rounded(1) for at in held.get(name, ())] for name in film.vary)
    return [[part for at in own for part in at] or None for own in kept]


def missing_handles(film: Film) -> Iterator[str]:
    """A warning for each field that usually has one, and lacks it in some variant."""
    if not (film.vary.keys() & _DRAGGED):
        return
    handles = [handles_of(film, take, film.layouts[0]) for take in range(len(film.leads))]
    for which, name in enumerate(film.vary):
        lacking = [take for take, own in enumerate(handles) if own[which] is None]
        if name in _DRAGGED and lacking:
            first = lacking[0]
            where = "" if len(lacking) == len(handles) else f" at {described(film.variants[first])}"
            cause = (
                "the picture does not show it"
                if _holds_still(film, first, name)
                else "one picture cannot hold all its values; bring them closer, or give a crop"
            )
            yield f"vary: {name} has a slider but no handle{where}, as {cause}."


def _holds_still(film: Film, take: int, name: str) -> bool:
    """Whether the picture stays as it is under the pointer, while that field changes."""
    others = {other: to for other, to in film.variants[take].items() if other != name}
    pairs = zip(film.leads, film.variants, strict=True)
    subjects = {shot.subject for shot, variant in pairs if others.items() <= variant.items()}
    return len(subjects) == len(film.takes[take]) == 1


def _places_in(shot: Shot, camera: Camera, velocities: Sequence[Vec]) -> dict[str, list[Vec]]:
    mode, places, aims = shot.mode, dict[str, Vec](), dict[str, list[Vec]]()
    if isinstance(mode, BallMode) and mode.settings.start:
        start, fastest = camera.to_screen(mode.settings.start), max(v.length for v in velocities)
        aim = mode.settings.velocity * (_LONGEST_AIM_PX / (fastest or 1))
        # All are shortened alike, so that each keeps its direction and stays in the picture.
        room = camera.viewport.grown(-_MARGIN_PX)
        tips = [start + each * (_LONGEST_AIM_PX / (fastest or 1)) for each in velocities]
        share = min((span_inside(start, tip, room) or (0, 1))[1] for tip in tips)
        return {"velocity": [start + aim * max(share, 0.4), start]}
    if isinstance(mode, ProbeMode) and (story := mode.story):
        centre = mode.settings.at if mode.settings.shape else None
        places = story.figure(story.last, 1, camera, shot.style_in(camera), True).handles()
        places = places | {"at": centre or story.probe.point}
        if "previous" in places:
            aims["previous"] = [camera.to_screen(story.probe.point)]
    elif isinstance(mode, SceneMode) and shot.view.body_change.start_at:
        scene, name = mode.editor.scene, shot.view.body_change.name
        places["start_at"] = scene.bodies[scene.index_of(name) or 0].box.centre
    return {name: [camera.to_screen(at), *aims.get(name, ())] for name, at in places.items()}
