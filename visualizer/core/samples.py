"""Where the bundled samples are, in a checkout or an install, and how a file names one."""

import os
import re
from pathlib import Path

from visualizer.core.errors import InputError, suggest
from visualizer.core.files import PathLike, find_file

_PREFIX = "sample:"
_TYPED = re.compile(rf"{_PREFIX}([\w./\\-]+)(:[\w.]+)?")
PACKAGE = Path(__file__).resolve().parent.parent


def samples_folder() -> Path:
    installed = PACKAGE / "samples"
    return installed if installed.is_dir() else PACKAGE.parent / "samples"


def sample_sprites() -> list[Path]:
    return sorted((samples_folder() / "sprites").glob("*.png"))


def default_sample() -> Path:
    return samples_folder() / "hills.png"


def starter_move(suffix: str) -> Path:
    return samples_folder() / "moves" / f"starter{suffix}"


def default_trace() -> Path:
    return samples_folder() / "traces" / "tiny-game.jsonl"


def default_scene() -> Path:
    return samples_folder() / "scenes" / "landing.toml"


def is_sample(path: Path) -> bool:
    return path.resolve().is_relative_to(samples_folder())


def referred_to(reference: str, folder: Path) -> Path:
    """The file that a scene or a storyboard in `folder` names."""
    is_bundled = reference.startswith(_PREFIX)
    return find_file(samples_folder() if is_bundled else folder, reference.removeprefix(_PREFIX))


def located(path: PathLike) -> PathLike:
    """The same path, unless it names a sample. A function's name may follow that."""
    if not (found := _TYPED.fullmatch(os.fspath(path))) or os.path.lexists(path):
        return path
    if not (file := find_file(samples_folder(), found[1])).exists():
        files = (each for each in samples_folder().rglob("*") if each.suffix == file.suffix)
        names = sorted(each.relative_to(samples_folder()).as_posix() for each in files)
        raise InputError(f"there is no sample '{found[1]}'. {suggest(found[1], names)}")
    return f"{file}{found[2] or ''}"


def reference_to(file: Path, folder: Path | None) -> str:
    """How a scene or a storyboard in `folder` names a file."""
    if is_sample(file):
        return _PREFIX + file.resolve().relative_to(samples_folder()).as_posix()
    if folder is None:
        return file.resolve().as_posix()
    try:
        return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows, another drive.
        trouble = f"{file.name} is on another drive than {folder}"
        raise InputError(f"{trouble}; save on its drive") from None
