-- A move function for Collision Visualizer. Put your game's collision code in its place.
-- It runs in LuaJIT, as LÖVE does. For the newer language, make the first line: -- Lua 5.4

local MARGIN = 1e-6 -- So that a rounding error is not taken for an overlap.

local function overlaps(x, y, w, h, solid)
  local across = math.min(x + w, solid.x + solid.w) - math.max(x, solid.x)
  local down = math.min(y + h, solid.y + solid.h) - math.max(y, solid.y)
  return across > MARGIN and down > MARGIN
end

-- box and each solid have x, y, w and h, and step has x and y, with y down.
-- A solid also has one_way, such as "top", and corners if it is a slope.
-- Return the body's new x and y.
-- To remember things between ticks, take a fourth argument, state. It is a table.
function move(box, step, solids)
  local x, y = box.x + step.x, box.y
  for _, solid in ipairs(solids) do
    if step.x ~= 0 and overlaps(x, y, box.w, box.h, solid) then
      x = step.x > 0 and solid.x - box.w or solid.x + solid.w
    end
  end
  y = y + step.y
  for _, solid in ipairs(solids) do
    if step.y ~= 0 and overlaps(x, y, box.w, box.h, solid) then
      y = step.y > 0 and solid.y - box.h or solid.y + solid.h
    end
  end
  return x, y
end
