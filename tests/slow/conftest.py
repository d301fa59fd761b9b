import pytest
from filelock import FileLock

from visualizer.core.progress import unwatched
from visualizer.tutorials.recording import record_lessons


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """It takes a minute, so the first worker builds it for all."""
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "site"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "index.html").exists():
            record_lessons(folder, False, unwatched, pytest.fail)
    return folder
