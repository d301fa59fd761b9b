"""A mode's settings: changing them, and lending them to a lesson or a figure."""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

from visualizer.core.settings import revised

S = TypeVar("S")


class Settable(Generic[S]):
    first_settings: ClassVar[Any]
    """Those that the window begins with."""

    place_field: ClassVar[str | None] = None
    """The setting that points at something in the open file."""

    def __init__(self) -> None:
        self.settings: S = self.first_settings
        self._own_settings: S | None = None
        """The user's, while a lesson or a figure shows others."""

    def change(self, **changes: Any) -> None:
        self.settings = revised(self.settings, changes)
        self.refresh()

    def setter(self, name: str) -> Callable[[Any], None]:
        return lambda value: self.change(**{name: value})

    def borrow(self, settings: S) -> None:
        self._own_settings, self.settings = self._own_settings or self.settings, settings

    def start_afresh(self) -> None:
        """For another file: the user's own settings, without their place in the last one."""
        own, self._own_settings = self._own_settings or self.settings, None
        self.settings = revised(own, {self.place_field: None} if self.place_field else {})

    @property
    def shown_settings(self) -> S:
        """Those that bring back what is on the canvas."""
        return self.settings

    def refresh(self) -> None:
        """The image or a setting has changed."""
