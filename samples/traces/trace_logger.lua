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

-- The heading may have title, background (an image) and scenery (fixed boxes).
return function(path, heading)
  local file, logger = assert(io.open(path, "w")), { tick = 0 }
  local function write(line, more)
    for key, value in pairs(more or {}) do line[key] = value end
    file:write(json(line), "\n")
    file:flush() -- so that a crash loses at most the last line
  end
  function logger.next_tick() logger.tick = logger.tick + 1 end
  -- facts: boxes = { name = { left, top, width, height } }, points = { name = { x, y } },
  -- vectors = { name = { x, y, dx, dy } }, note = "...", alert = true
  function logger.log(phase, facts) write({ tick = logger.tick, phase = phase }, facts) end
  function logger.close() file:close() end
  write({ version = 1 }, heading)
  return logger
end
