"""Which cure fits a find. Each is offered only after a trial has shown that it would help."""

from collections.abc import Callable
from functools import cached_property, partial

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.function.trial import Trial, TrialScenes
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.faults import FAULT_KINDS, Fault
from visualizer.referee.solids import OUTWARD, SOLID, escapes

KEEP_NO_STATE = (
    "Look at what the function remembers from earlier calls, or leaves to chance. Give it a "
    "fourth argument, `state`, to remember things in."
)
RETURN_THE_CORNER = "Return the body's new left and top, as in `return x, y`."
_IGNORED = {
    "slope": "This solid is a slope: use the polygon in `solid.corners`, and not its box.",
    "one-way": "`solid.one_way` names the face that blocks, such as 'top'. Let it block only a "
    "body that began the step outside that face.",
}
_MOVED_IN = "A solid has moved before the call, so first push the body out along that move."
_TOLERANCE = (
    "A solid that the body only touches is taken for one that it overlaps, by a test such as `<=` "
    "or by rounding. Count an overlap only when it is deeper than a small tolerance."
)
_ONE_AXIS = "Move along one axis and deal with what that hits, and only then along the other."
_THE_BOX = "Test the body's own box. Check the sign and the size in that line."
_EVERY_SOLID = (
    "Each of these solids is dealt with rightly on its own. Test all of them, and do not stop at "
    "the first."
)
_WHOLE_BOXES = "A larger solid is dealt with rightly. Test whole rectangles, and not their corners."
_HAIR_PX = 0.05
_CHECKED = ("snag", "stuck", "tunnel", "inside", "jitter", "floating", "teleport", "gap", "bias")
"""Any other kind is given its usual cure."""


class CureTests:
    """Variations on one shrunk trial."""

    def __init__(self, scenes: TrialScenes, trial: Trial, fault: Fault, tick: int) -> None:
        self._scenes, self._whole, self._fault, self._tick = scenes, trial, fault, tick

    def cure(self) -> str:
        fault, trial = self._fault, self._trial
        usual = FAULT_KINDS[fault.kind].cure
        if fault.kind not in _CHECKED:
            return usual
        if fault.kind not in ("jitter", "bias") and self._is_sound(trial):
            return ""
        tests: tuple[tuple[str, Callable[[], object]], ...] = (
            (RETURN_THE_CORNER, lambda: fault.kind == "teleport" and not trial.solids),
            (_THE_BOX, lambda: fault.cause.deed == "overhangs"),
            *((cure, partial(self._ignores, feature)) for feature, cure in _IGNORED.items()),
            (_MOVED_IN, self._was_moved_into),
            (_TOLERANCE, lambda: fault.kind != "gap" and self._needs_touch()),
            (usual, self._fits_the_usual),
            (_ONE_AXIS, self._mixes_axes),
            (_EVERY_SOLID, lambda: fault.kind == "inside" and self._needs_two_blocks()),
            (_WHOLE_BOXES, lambda: fault.kind == "inside" and self._needs_a_thin_solid()),
        )
        return next((cure for cure, fits in tests if fits()), "")

    @cached_property
    def _trial(self) -> Trial:
        """The deciding tick alone."""
        whole = replace(self._whole, ticks=self._tick - 1)
        ticks = list(self._scenes.ticks_of(whole))
        box = ticks[-1].after.states[0].box if ticks else whole.box
        wish = whole.wish_in(self._tick)
        return Trial(box, wish, whole.solids, 1, whole.is_walk, shift=whole.shift)

    def _is_sound(self, trial: Trial) -> bool:
        return not any(True for tick in self._scenes.ticks_of(trial) for _ in tick.faults())

    def _end(self, trial: Trial) -> Box:
        return list(self._scenes.ticks_of(trial))[-1].after.states[0].box

    def _ignores(self, feature: str) -> bool:
        """Whether the function does just the same with a block in that solid's place."""
        trial, solid = self._trial, self._fault.solid
        if not (self._scenes.level.move and any(each.feature == feature for each in trial.solids)):
            return False
        blocks = (replace(s, tile=SOLID) if s.feature == feature else s for s in trial.solids)
        plain = replace(trial, solids=tuple(blocks))
        is_a_ledge = solid is not None and solid.feature == feature == "one-way" and not solid.slope
        is_the_same = self._end(plain) == self._end(trial) and self._is_sound(plain)
        return is_the_same or (is_a_ledge and self._fault.kind == "tunnel")

    def _was_moved_into(self) -> bool:
        trial = self._trial
        moved = (each.box.moved(each.movement) for each in trial.solids if any(each.movement))
        return bool(self._scenes.level.move) and any(map(trial.box.overlap, moved))

    def _needs_touch(self) -> bool:
        """Whether it is sound from a hair further off what it touches, and does meet that."""
        trial = self._trial
        touched = (s for s in trial.solids if abs(s.depth(trial.box)) < TOUCHING_PX and not s.slope)
        sides = {escapes(trial.box, solid.box).shortest() for solid in touched}
        away = sum((OUTWARD[side] * -_HAIR_PX for side in sides), ZERO)
        is_free = self._end(trial) == trial.box.moved(trial.wish)
        if self._fault.kind in ("tunnel", "inside") and is_free:
            return False
        clear = replace(trial, box=trial.box.moved(away))
        if self._fault.kind == "jitter":  # No single tick shows it, so the ends are compared.
            return (self._end(clear).origin - self._end(trial).origin).length > 2 * _HAIR_PX
        return any(away) and self._is_sound(clear)

    def _fits_the_usual(self) -> bool:
        trial, kind, is_ours = self._trial, self._fault.kind, not self._scenes.level.move
        if kind == "tunnel":
            in_small_steps = replace(trial, wish=trial.wish * 0.25, ticks=4)
            return self._is_sound(in_small_steps) and self._tick == 1
        if kind == "gap":
            end = self._end(trial)
            return any(end[axis] == trial.box[axis] for axis in (0, 1) if trial.wish[axis])
        if kind in ("jitter", "bias"):
            return is_ours or self._fault.cause.deed in ("pushes", "rounds")
        return is_ours and kind == "floating"

    def _mixes_axes(self) -> bool:
        trial, (across, down) = self._trial, self._trial.wish
        orders = (Vec(across, 0), Vec(0, down)), (Vec(0, down), Vec(across, 0))
        apart = [replace(trial, lead=(first,), wish=second, ticks=2) for first, second in orders]
        return bool(across and down) and all(map(self._is_sound, apart))

    def _needs_two_blocks(self) -> bool:
        solids = self._trial.solids
        alone = (replace(self._trial, solids=(solid,)) for solid in solids)
        are_blocks = len(solids) > 1 and not any(solid.feature for solid in solids)
        return are_blocks and all(map(self._is_sound, alone))

    def _needs_a_thin_solid(self) -> bool:
        trial = self._trial
        if len(trial.solids) != 1 or (solid := trial.solids[0]).feature:
            return False
        box, size = solid.box, trial.box.size
        thin = [Vec(size.x, 0)] * (box.width <= size.x) + [Vec(0, size.y)] * (box.height <= size.y)
        larger = [box.union(box.moved(by * way)) for by in thin for way in (-1, 1)]
        larger += [box.moved(by).union(box.moved(-by)) for by in thin]
        clear = (each for each in larger if not each.overlap(trial.box))
        return any(self._is_sound(replace(trial, solids=(replace(solid, box=b),))) for b in clear)
