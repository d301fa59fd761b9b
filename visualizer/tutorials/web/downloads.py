"""What a page gives its reader for a try that needs the program: a wheel, and a lesson's files."""

import base64
import hashlib
import io
import os
import zipfile
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path

from visualizer.core.files import is_file, normalised
from visualizer.core.samples import PACKAGE, is_sample, samples_folder

_WHEEL = "Wheel-Version: 1.0\nGenerator: visualizer\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _stem() -> str:
    return f"collision_visualizer-{metadata.version('collision-visualizer')}"


def wheel_name() -> str:
    return f"{_stem()}-py3-none-any.whl"


def wheel_bytes() -> bytes:
    """Packed from the installed files, as there may be no source to build it from."""
    folders = {
        "visualizer": PACKAGE,
        "visualizer/samples": samples_folder(),
    }
    files = {
        f"{place}/{own.as_posix()}": (folder / own).read_bytes()
        for place, folder in folders.items()
        for own in sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        if not any(part.startswith(".") or part == "__pycache__" for part in own.parts)
    }
    info, installed = f"{_stem()}.dist-info", metadata.distribution("collision-visualizer")
    for name in ("METADATA", "entry_points.txt"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{info}/WHEEL"] = _WHEEL.encode()
    record = (f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items())
    files[f"{info}/RECORD"] = f"{''.join(record)}{info}/RECORD,,\n".encode()
    return _zipped(files)


def lesson_archive(lesson: Path, reads: Iterable[Path]) -> tuple[str, bytes]:
    """The lesson's place in it, and a ZIP of the files that it needs and that we do not bundle."""
    own = {normalised(path) for path in reads if is_file(path) and not is_sample(path)}
    own.add(lesson := normalised(lesson))
    root = Path(os.path.commonpath([path.parent for path in own]))
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(own)}
    return lesson.relative_to(root).as_posix(), _zipped(files)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            # With no date, so that the same files give the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
