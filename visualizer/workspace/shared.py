"""What every mode works with."""

from visualizer.core.errors import InputError
from visualizer.workspace.jobs import Jobs
from visualizer.workspace.notices import Notices
from visualizer.workspace.open_image import OpenImage
from visualizer.workspace.preferences import Preferences


class Shared:
    def __init__(self, preferences: Preferences) -> None:
        self.preferences = preferences
        self.notices = Notices()
        self.jobs = Jobs(lambda error: self.notices.post(str(error), is_error=True))
        self.opened_image: OpenImage | None = None

    @property
    def image(self) -> OpenImage:
        if self.opened_image is None:
            raise InputError("no image is open")
        return self.opened_image
