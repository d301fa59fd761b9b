"""What every mode works with."""

from collections.abc import Callable

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.workspace.jobs import Jobs
from visualizer.workspace.notices import Notices
from visualizer.workspace.open_image import OpenImage
from visualizer.workspace.preferences import Preferences


class Session:
    def __init__(self, preferences: Preferences, open_probe: Callable[[Vec, float], None]) -> None:
        self.preferences, self.open_probe = preferences, open_probe
        self.notices = Notices()
        self.jobs = Jobs(lambda error: self.notices.post(str(error), is_error=True))
        self.opened_image: OpenImage | None = None

    @property
    def image(self) -> OpenImage:
        if self.opened_image is None:
            raise InputError("no image is open")
        return self.opened_image
