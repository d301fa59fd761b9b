"""Bugs that people have reported, rebuilt as small games. Most have a twin that is fixed."""

from tests.helpers import DATA
from tests.hunts.planted import Variant

REPORTED = DATA / "reported"
# For each: the body, the kind of fault, and the line to mend.
BUGS = {
    "paddle": ("ball", "stuck", 37),
    "bullets": ("bullets", "tunnel", 25),
    "ceiling": ("player", "stuck", 41),
    "floorstuck": ("player", "stuck", 34),
    "shake": ("player", "jitter", 38),
    "maskoffset": ("player", "inside", 27),
    "diagonal": ("player", "bias", 9),
    "duck": ("player", "inside", 61),
    "renamed_camera": ("player", "gap", 22),
    "renamed_grid": ("player", "gap", 16),
}
SOUND = ["renamed_levels", *sorted(file.stem for file in REPORTED.glob("*_fixed.py"))]


def reported_variants():
    lines = dict.fromkeys(SOUND) | {name: line for name, (_, _, line) in BUGS.items()}
    return [Variant(n, (REPORTED / f"{n}.py").read_text(), line) for n, line in lines.items()]
