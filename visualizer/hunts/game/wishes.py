"""What a game's player wished for. The game does not say, so it is guessed from the last move."""

from visualizer.core.geometry import Vec
from visualizer.hunts.game.frames import Controls, GameFrame
from visualizer.referee.blame import FrameTimes

USUAL_MS = 17


class Wishes:
    def __init__(self, controls: Controls) -> None:
        self._controls, self._paces = controls, [0.0, 0.0]

    def guess(
        self,
        before: GameFrame,
        frame: GameFrame,
        last: Vec,
        moved: Vec,
        times: FrameTimes,
        same_keys: int,
    ) -> Vec | None:
        """None unless the move is much less than the `last`, or much more."""
        controls, seconds = self._controls, times.seconds
        assert frame.player is not None
        wish, last = list(moved), last * (seconds[-1] / seconds[-2])
        for axis in (0, 1):
            if abs(moved[axis] - last[axis]) >= frame.player[2 + axis] / 2 <= abs(moved[axis]):
                wish[axis] = last[axis]
            elif axis == 0 or controls.is_top_down:
                way = controls.way(axis, frame.held.keys, self._paces[axis] or moved[axis])
                is_held = way and controls.is_kept(axis, before.held.keys, frame.held.keys)
                pace = self._paces[axis] * way if is_held else 0
                wish[axis] = pace * way if moved[axis] * way < pace - 1 else moved[axis]
                usual = moved[axis] * USUAL_MS / 1000 / seconds[-1]
                self._paces[axis] = usual if moved[axis] * way > 0 else pace * way
            elif same_keys >= 2 and 0 <= moved.y * (1 if last.y > 0 else -1) < abs(last.y) - 2:
                wish[axis] = last.y
        return None if wish == list(moved) else Vec(*wish)
