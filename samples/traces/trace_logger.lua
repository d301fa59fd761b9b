-- Logs a game's collision code for Collision Visualizer. Copy this file into your game.
--
--   local trace = require("trace_logger")("trace.jsonl", { scenery = { { 0, 160, 320, 24 } } })
--   trace.next_tick()                               -- each frame
--   trace.wish("hero", box, dx, dy)                 -- before a body moves
--   trace.log("walls", { boxes = { hero = box } })  -- after each phase
--
-- A box is { left, top, width, height } in pixels, with y down, or anything that has x, y, and
-- w and h or width and height. No value and no disk error raises.
-- In LOVE a relative path is in the game's save folder. It is printed, and kept as trace.path.
local PLACES = { "tick", "boxes", "vectors", "points", "camera_offset", "scenery" }
local LONGEST_LINE, LONGEST_STATE = 990000, 20000 -- The reader takes a million characters a line.
local DEEPEST = 8

local function text(value)
  local ok, words = pcall(tostring, value)
  return ok and type(words) == "string" and words or type(value)
end

local function only_utf8(bytes)
  local lead, second = bytes:byte(1, 2)
  local length = lead > 244 and 0 or lead >= 240 and 4 or lead >= 224 and 3 or lead >= 194 and 2
  local least = lead == 224 and 160 or lead == 240 and 144 or 128
  local most = lead == 237 and 159 or lead == 244 and 143 or 191
  return #bytes == length and second >= least and second <= most and bytes or "?"
end

local function quoted(value)
  local words = text(value):gsub("[\128-\255][\128-\191]*", only_utf8):gsub("%z", "?")
  return '"' .. words:gsub('[\1-\31"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
end

local function read_numbers(it)
  if type(it.x) == "number" then return { it.x, it.y, it.w or it.width, it.h or it.height } end
end

-- The numbers of an object that has x and y. To index userdata may raise.
local function numbers_of(value)
  local ok, numbers = pcall(read_numbers, value)
  return ok and numbers or value
end

-- Raises when `copy.room` is used up.
local function json(value, copy, depth)
  if copy.is_place and type(value) ~= "number" then value = numbers_of(value) end
  if type(value) == "cdata" then value = tonumber(value) or value end
  local words
  if type(value) == "number" then
    words = value ~= value and '"nan"' or math.abs(value) == math.huge and quoted(value)
      or tostring(value):gsub(",", ".")
  elseif type(value) == "boolean" then
    words = tostring(value)
  elseif type(value) ~= "table" then
    words = quoted(value)
  elseif depth > DEEPEST or copy.holders[value] then
    words = '"..."'
  end
  copy.room = copy.room - (words and #words or 2)
  assert(copy.room >= 0)
  if words then return words end
  local parts, listed, is_list = {}, 0, true
  while rawget(value, listed + 1) ~= nil do listed = listed + 1 end
  for key in next, value do
    is_list = is_list and type(key) == "number" and key >= 1 and key <= listed
  end
  is_list = listed > 0 and (is_list or copy.is_place and type(value[1]) == "number")
  copy.holders[value] = true
  if is_list then
    for index = 1, listed do parts[index] = json(value[index], copy, depth + 1) end
  else
    for key, item in next, value do
      parts[#parts + 1] = quoted(key) .. ":" .. json(item, copy, depth + 1)
    end
  end
  copy.holders[value] = nil
  return (is_list and "[" or "{") .. table.concat(parts, ",") .. (is_list and "]" or "}")
end

local function open(path)
  local files = rawget(_G, "love") and love.filesystem
  if not files or path:find("^[/\\]") or path:find("^%a:") then
    return assert(io.open(path, "w")), path
  end
  files.createDirectory(path:match("^(.*)/") or "")
  local file = assert((files.openFile or files.newFile)(path, "w"))
  path = files.getSaveDirectory() .. "/" .. path
  print("Trace logger: writing " .. path)
  return file, path
end

local function merged(into, more)
  for key, value in next, type(more) == "table" and more or {} do into[key] = value end
  return into
end

-- The heading may have title, background (an image), terrain (an image or a level),
-- scenery (by name or in a list: boxes, and polygons such as { { 0, 9 }, { 9, 0 }, { 9, 9 } }),
-- inset (pixels of overlap that are meant), velocities = "per second", ticks_per_second,
-- and lists of names: solid, one_way, bodies, ignore.
return function(path, heading)
  local logger, said, file = { tick = 0 }, {}, nil
  local function say(words)
    if not said[words] then print("Trace logger: " .. words) end
    said[words] = true
  end
  local function write(line)
    if not file then return end
    local fields, room = {}, LONGEST_LINE
    local function add(key, most, is_place)
      local ok, value = pcall(json, line[key], { room = most, is_place = is_place, holders = {} }, 0)
      local field = ok and quoted(key) .. ":" .. value
      line[key] = nil
      if not ok or #field > most then
        say(text(key) .. " is left out: it is too long")
        if key ~= "scenery" then return end
        field = '"scenery":{"overlong list":true}' -- Or the old scenery would pass for the new.
      end
      fields[#fields + 1], room = field, room - #field - 1
    end
    -- The places go first, so that nothing can crowd them out.
    for _, key in ipairs(PLACES) do
      if line[key] ~= nil then add(key, room, true) end
    end
    for key in next, line do add(key, math.min(room, LONGEST_STATE), false) end
    local ok, problem = pcall(function()
      assert(file:write("{" .. table.concat(fields, ",") .. "}\n"))
      assert(file:flush()) -- so that the window can follow it, and a crash loses at most a line
    end)
    if not ok then
      say("nothing more is logged: " .. text(problem))
      logger.close()
    end
  end
  function logger.next_tick() logger.tick = logger.tick + 1 end
  -- facts: boxes = { name = box }, points = { name = { x, y } },
  -- vectors = { name = { x, y, dx, dy } }, note = "...", alert = true, camera_offset = { x, y },
  -- dt = seconds, source = "player.lua:42", scenery = { ... } when the level changes,
  -- and any state of your own, such as on_ground = true
  function logger.log(phase, facts) write(merged({ tick = logger.tick, phase = phase }, facts)) end
  -- Call before moving a body. Its wish is what tells a snag from a stop.
  function logger.wish(name, box, dx, dy, facts)
    local line = merged({ tick = logger.tick, phase = "input" }, facts)
    line.boxes, line.vectors = merged({ [text(name)] = box }, line.boxes), merged({}, line.vectors)
    pcall(function()
      local at = numbers_of(box)
      line.vectors.velocity = { at[1] + at[3] / 2, at[2] + at[4] / 2, dx, dy }
    end)
    write(line)
  end
  function logger.close()
    if file then pcall(file.close, file) end
    file = nil
  end
  local ok, problem = pcall(function() file, logger.path = open(path) end)
  if not ok then say("nothing is logged: " .. text(problem)) end
  write(merged({ version = 1 }, heading))
  return logger
end
