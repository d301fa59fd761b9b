"""Bugs that people have reported, rebuilt as small games. Most have a twin that is fixed."""

from tests.helpers import DATA

REPORTED = DATA / "reported"
# For each: the body, the kind of fault, and a line that its find names.
BUGS = {
    "paddle": ("ball", "stuck", 37),
    "bullets": ("bullets", "tunnel", 25),
    "ceiling": ("player", "stuck", 40),
    "floorstuck": ("player", "stuck", 24),
    "shake": ("player", "jitter", 38),
    "maskoffset": ("player", "inside", 27),
    "diagonal": ("player", "bias", 9),
    "duck": ("player", "teleport", 43),
    "renamed_camera": ("player", "gap", 22),
    "renamed_grid": ("player", "gap", 16),
}
SOUND = ["renamed_levels", *sorted(file.stem for file in REPORTED.glob("*_fixed.py"))]
