"""Where the bundled samples are, in a checkout or an install."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def samples_folder() -> Path:
    installed = _PACKAGE / "samples"
    return installed if installed.is_dir() else _PACKAGE.parent / "samples"


def sample_masks() -> list[Path]:
    return sorted(samples_folder().glob("*.png"))


def default_sample() -> Path:
    return samples_folder() / "hills.png"


def sample_scenes() -> list[Path]:
    return sorted((samples_folder() / "scenes").glob("*.toml"))


def sample_faults() -> list[Path]:
    return sorted((samples_folder() / "faults").glob("*.toml"))


def default_scene() -> Path:
    return samples_folder() / "scenes" / "corner.toml"


def is_sample(path: Path) -> bool:
    return path.resolve().is_relative_to(samples_folder())
