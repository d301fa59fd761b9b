"""What each slider of the search would buy on the open image, worked out beside the window."""

from functools import partial

from visualizer.core.progress import Progress
from visualizer.terrain.audit.reference import reference_of
from visualizer.terrain.audit.scores import OutlineSample, Score
from visualizer.terrain.normals.methods import CUSTOM
from visualizer.workspace.session import Session

_HASTY_OUTLINE, _HASTY_POINTS = 2000, 150
_ByName = dict[str, list[Score]]


class Curves:
    """They come in haste from a few points, and then from the sample that tuning uses."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.by_setting: _ByName = {}
        self._asked: tuple[object, object] = None, None
        self._samples: dict[bool, OutlineSample] = {}

    def catch_up(self, slack: float) -> None:
        """It costs nothing if nothing has changed."""
        mask, settings = self._session.image.mask, self._session.preferences.search
        ground = mask, len(mask.edits), slack
        if (ground, settings) == self._asked:
            return
        if ground != self._asked[0]:
            self._samples = {}
        self._asked, samples = (ground, settings), self._samples

        def work(is_hasty: bool, progress: Progress) -> _ByName:
            if is_hasty not in samples:
                outline = reference_of(mask, progress, _HASTY_OUTLINE if is_hasty else 0)
                samples[is_hasty] = OutlineSample(outline, slack, _HASTY_POINTS if is_hasty else 0)
            return samples[is_hasty].curves(settings, progress, None if is_hasty else samples[True])

        def done(is_hasty: bool, found: _ByName) -> None:
            self.by_setting = found
            if is_hasty:
                start(False)

        def start(is_hasty: bool) -> None:
            self._session.jobs.start("curves", "", partial(work, is_hasty), partial(done, is_hasty))

        self._session.jobs.cancel("curves")
        if settings.method == CUSTOM:  # The user's code runs only when they ask.
            self.by_setting = {}
        else:
            start(is_hasty=False not in samples or not samples[False].has_tried(settings.method))
