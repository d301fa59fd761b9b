-- Logs a game's collision code for Collision Visualizer. Copy this file into your game.
local function json(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local parts, is_list = {}, #value > 0
  for key, item in (is_list and ipairs or pairs)(value) do
    parts[#parts + 1] = (is_list and "" or json(tostring(key)) .. ":") .. json(item)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

-- The heading may have title, background (an image), scenery (fixed boxes by name),
-- velocities = "per second", ticks_per_second, and lists of names: solid, one_way, ignore.
return function(path, heading)
  local file, logger = assert(io.open(path, "w")), { tick = 0 }
  local function write(line, more)
    for key, value in pairs(more or {}) do line[key] = value end
    file:write(json(line), "\n")
    file:flush() -- so that the window can follow it, and a crash loses at most the last line
  end
  function logger.next_tick() logger.tick = logger.tick + 1 end
  -- facts: boxes = { name = { left, top, width, height } }, points = { name = { x, y } },
  -- vectors = { name = { x, y, dx, dy } }, note = "...", alert = true,
  -- camera_offset = { x, y }, dt = seconds, and any state of your own, such as on_ground = true
  function logger.log(phase, facts) write({ tick = logger.tick, phase = phase }, facts) end
  -- Call before moving a body. Its wish is what tells a snag from a stop.
  function logger.wish(name, box, dx, dy, facts)
    local arrow = { box[1] + box[3] / 2, box[2] + box[4] / 2, dx, dy }
    local line = { tick = logger.tick, phase = "input", boxes = { [name] = box } }
    line.vectors = { velocity = arrow }
    write(line, facts)
  end
  function logger.close() file:close() end
  write({ version = 1 }, heading)
  return logger
end
