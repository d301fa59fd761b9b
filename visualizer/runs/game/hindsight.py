"""What looks like a fault in its own frame, and is explained by the frames round it."""

from collections.abc import Sequence

from visualizer.referee.fault import Fault
from visualizer.referee.kinds import GAP, TELEPORT, TUNNEL
from visualizer.runs.game.frames import GameFrame
from visualizer.runs.logged.lines import displacement
from visualizer.solids.sides import OUTWARD

_LOOK_AHEAD = 3


def is_explained(fault: Fault, frames: Sequence[GameFrame], index: int) -> bool:
    if fault.side is None or fault.kind not in (TELEPORT.name, TUNNEL.name, GAP.name):
        return False
    way, now = OUTWARD[fault.side], frames[index].player
    assert now is not None
    boxes = (frame.player for frame in frames[index + 1 : index + 1 + _LOOK_AHEAD])
    ahead = [displacement(now, box).dot(way) for box in boxes if box]
    if fault.kind == GAP.name:  # One that goes on backwards has bounced, or jumped.
        was = frames[index - 1].player
        return bool(was and displacement(was, now).dot(way) < 0) and (not ahead or ahead[0] < -0.1)
    # Some games put the player back on a platform only as their next frame begins.
    if fault.kind == TUNNEL.name:
        return bool(fault.solid and fault.solid.one_way) and (not ahead or min(ahead) < -1)
    earlier = frames[index - 2].player if index > 1 else None
    is_put_back = (
        earlier is not None and displacement(earlier, now).dot(way) <= 1 and fault.side == "top"
    )
    # A leap that keeps its speed is a jump or a dash. A game may take two steps in one frame.
    return is_put_back or (bool(ahead) and ahead[0] > 0.4 * fault.size)
