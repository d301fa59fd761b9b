"""What every mode works with."""

from collections.abc import Callable
from typing import NamedTuple

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.guests.function import Function
from visualizer.workspace.jobs import Jobs
from visualizer.workspace.notices import Notices
from visualizer.workspace.open_image import OpenImage
from visualizer.workspace.preferences import Preferences


class AuditedProbe(NamedTuple):
    """A probe that the audit made, and what it said of it."""

    at: Vec
    previous_deg: float
    cause: str = ""
    advice: str = ""


class Session:
    def __init__(
        self,
        preferences: Preferences,
        open_finding: Callable[[AuditedProbe], None],
        blast: Callable[[Vec, float], None],
        open_find: Callable[[int], None],
    ) -> None:
        self.preferences, self.open_finding, self.blast = preferences, open_finding, blast
        self.open_find = open_find
        self.own_move: Function | None = None
        """The one that the user chose, which moves the bodies of each scene that they open."""
        self.notices = Notices()
        self.jobs = Jobs(lambda error: self.notices.post(str(error), is_error=True))
        self.opened_image: OpenImage | None = None

    @property
    def image(self) -> OpenImage:
        if self.opened_image is None:
            raise InputError("no image is open")
        return self.opened_image
