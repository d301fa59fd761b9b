"""Step 3, the tile attribute phase: spikes, ice and water under a body's destination."""

from visualizer.scenes.model.clearance import one_way_blocks
from visualizer.scenes.model.steps import Felt
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.model.world import Obstacle


def tile_attribute_phase(tick: TickState) -> None:
    """This comes after the solids, so spikes behind a block that stopped the body do not hurt."""
    for index in tick.movers if tick.scene.maps.has_attributes else ():
        box = tick.destinations[index]
        reach = box._replace(height=box.height + tick.rules.ice_reach)
        cells = tuple(
            (cell, felt) for cell in tick.cells_in(reach) if (felt := _felt(tick, index, cell))
        )
        if cells:
            names = {name for _, felt in cells for name in felt}
            tick.reports[index].attributes = tuple(sorted(names))
            tick.record(Felt("attributes", index, box, cells))
    tick.mark_if_idle("attributes")


def _felt(tick: TickState, index: int, cell: Obstacle) -> tuple[str, ...]:
    tile, box, rules = cell.tile, tick.destinations[index], tick.rules
    if tile is None or not tile.attributes:
        return ()
    is_conditional = tile.one_way and not rules.one_way_attributes
    if is_conditional and not one_way_blocks(tile, cell.box, box, tick.movements[index], rules):
        return ()
    if cell.box.top < box.bottom:
        return tile.attributes
    return ("ice",) if "ice" in tile.attributes else ()
