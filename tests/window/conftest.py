import pytest

from tests.helpers import HILLS, unavailable
from visualizer.tutorials.guide import Guide
from visualizer.window.hooks import Hooks
from visualizer.window.launch import NoWindowError, lacks_display, open_window
from visualizer.workspace.files import open_file
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.workspace import Workspace


@pytest.fixture
def user(tmp_path):
    """Someone at the real window, which is headless where there is no display."""
    workspace = Workspace(Preferences(window_size=(1280, 800), welcomed=True))
    open_file(workspace, HILLS)
    finished = []
    try:
        app = open_window(
            Guide(workspace), Hooks(tmp_path / "shots", finished.append), lacks_display()
        )
    except NoWindowError as error:
        unavailable(str(error))
    from tests.window.user import User

    yield User(app, finished)
    app.close()
