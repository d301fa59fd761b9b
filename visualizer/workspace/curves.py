"""What each slider of the search would buy on the open image, worked out beside the window."""

from visualizer.core.progress import Progress
from visualizer.terrain.audit.effort import probe_cost
from visualizer.terrain.audit.reference import reference_of
from visualizer.terrain.audit.scores import OutlineSample, Score
from visualizer.terrain.normals.methods import CUSTOM
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.workspace.session import Session

_OUTLINE_POINTS = 3000
_POINTS, _POINTS_IF_DEAR, _DEAR = 1500, 240, 3


class Curves:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.by_setting: dict[str, list[Score]] = {}
        self._asked: tuple[object, object] = None, None
        self._sample: OutlineSample | None = None

    def catch_up(self, slack: float) -> None:
        """It costs nothing if nothing has changed."""
        mask, settings = self._session.image.mask, self._session.preferences.search
        is_dear = probe_cost(SearchSettings(settings.method)) > _DEAR
        ground = mask, len(mask.edits), slack, settings.method
        if (ground, settings) == self._asked:
            return
        if ground != self._asked[0]:
            self._sample, self.by_setting = None, {}
        self._asked, known = (ground, settings), self._sample

        def work(progress: Progress) -> tuple[OutlineSample, dict[str, list[Score]]]:
            most = _POINTS_IF_DEAR if is_dear else _POINTS
            sample = known or OutlineSample(
                reference_of(mask, progress, _OUTLINE_POINTS), slack, most
            )
            return sample, sample.curves(settings, progress)

        def done(found: tuple[OutlineSample, dict[str, list[Score]]]) -> None:
            self._sample, self.by_setting = found

        self._session.jobs.cancel("curves")
        if settings.method != CUSTOM:  # The user's code runs only when they ask.
            self._session.jobs.start("curves", "", work, done)
