"""One list for a tick: its phases, with the tests of the present phase opened up under it."""

from typing import NamedTuple

from visualizer.figures.scene.tick_words import PHASE_TITLES, scene_listing
from visualizer.scenes.model.steps import Milestone
from visualizer.window import widgets
from visualizer.window.ui import Ui
from visualizer.workspace.modes.scene.mode import SceneMode

_ROWS = 14


class _Row(NamedTuple):
    step: int
    phase: str = ""
    """Of a heading."""


def tick_list(ui: Ui, mode: SceneMode) -> None:
    playhead = mode.playhead
    if playhead.ticks.playing:
        widgets.note(ui, "Pause, to see the phases of a tick.")
        return
    now, rows = playhead.steps.index, list[_Row]()
    for phase, steps in playhead.phases():
        rows.append(_Row(steps[0], phase))
        is_empty = isinstance(playhead.frame.steps[playhead.index_in_tick(steps[0])], Milestone)
        rows += map(_Row, steps if now in steps and not is_empty else ())
    current = max(index for index, row in enumerate(rows) if row.step <= now)
    titles, code = dict[str, str](PHASE_TITLES.items()), scene_listing(playhead.frame.scene).lines

    def words(index: int) -> str:
        step, phase = rows[index]
        return titles[phase] if phase else f"      {mode.tell(step).brief}"

    def pseudo_code(index: int) -> str:
        phase = rows[index].phase
        return "\n".join(line.strip() for line, name in code if phase and name.startswith(phase))

    def choose(index: int) -> None:
        playhead.seek_step(rows[index].step)

    widgets.rows(ui, "Phase list", len(rows), current, words, choose, _ROWS, pseudo_code)
