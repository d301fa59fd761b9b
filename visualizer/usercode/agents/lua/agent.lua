-- Runs a Lua function of the user's, as usercode/protocol.py describes.
local host, values = ...
local plain, quoted, concat = values.plain, values.quoted, table.concat
local unpack, compile = table.unpack or unpack, loadstring or load
local MOST_EVENTS, MOST_LINES, LINES_BETWEEN_LOOKS = 60000, 2000, 2048
local EXIT, SYNTAX_ERROR = {}, {}

local own, move, takes_state = {}, nil, false
local deadline, countdown = math.huge, 0
local events, ids, id_count, lines_left

-- What the rewritten code calls

local cv = { on = false }

local function logged(value)
  local kind = type(value)
  if kind ~= "table" and kind ~= "userdata" and kind ~= "cdata" then return plain(value, 0) end
  if not ids[value] then ids[value], id_count = id_count, id_count + 1 end
  return "[" .. ids[value] .. "]"
end

local function note(site, spell, ...)
  local parts, given = { site }, { ... }
  for i = 1, select("#", ...) do parts[i + 1] = spell(given[i], 2) end
  events[#events + 1] = "[" .. concat(parts, ",") .. "]"
  cv.on = #events < MOST_EVENTS
end

function cv.log(site, value, ...)
  if cv.on then note(site, logged, value, ...) end
  return value
end

function cv.all(site, ...)
  if cv.on then note(site, logged, ...) end
  return ...
end

function cv.line(site, ...)
  countdown = countdown - 1
  if countdown < 0 then
    countdown = LINES_BETWEEN_LOOKS
    if host.clock() > deadline then
      host.send(('{"failure":{"kind":"hung","site":%d}}'):format(site))
      host.finish()
    end
  end
  if cv.on then
    lines_left = lines_left - 1
    if lines_left < 0 then note(site) else note(site, plain, ...) end
  end
end

function cv.test(site, outcome, skips)
  if skips and cv.on then
    for _, skip in ipairs(skips) do pcall(skip) end
    note(site, logged, not not outcome)
  end
  return outcome
end

-- Loading

local function compiled(file)
  host.send('{"imports":' .. quoted(file) .. "}", false)
  own["@" .. file] = file
  return compile(host.decode(host.receive()), "@" .. file)
end

local function chunk_of(file)
  local chunk, why = compiled(file)
  local hint = math.type and "" or ". If it is for Lua 5.4, begin the function's file with `-- Lua 5.4`"
  return chunk or error(setmetatable({ message = why .. hint }, SYNTAX_ERROR), 0)
end

local function exists(file)
  local handle = io.open(file)
  return handle and handle:close()
end

local function use_folder(folder)
  -- A LÖVE game names its modules from the folder that has main.lua.
  local folders, outer = { folder }, folder
  for _ = 1, 4 do
    outer = outer:match("^(.*)[/\\]") or outer
    if exists(outer .. "/main.lua") then folders[#folders + 1] = outer end
  end
  local function find(...)
    for _, base in ipairs(folders) do
      for _, name in ipairs({ ... }) do
        if exists(base .. "/" .. name) then return base .. "/" .. name end
      end
    end
  end
  table.insert(package.searchers or package.loaders, 2, function(module)
    local name = module:gsub("%.", "/")
    local file = find(name .. ".lua", name .. "/init.lua")
    return file and chunk_of(file) or ("\n\tno file '%s.lua' beside the function"):format(name), file
  end)
  function _G.loadfile(name, ...)
    local file = find(name) or exists(name) and name
    if file and select("#", ...) == 0 then return compiled(file) end
    return loadfile(file or name, ...)
  end
  function _G.dofile(name) return assert(_G.loadfile(name))() end
end

local function failure_of(problem, file, line)
  local is_syntax = getmetatable(problem) == SYNTAX_ERROR
  local told = type(problem) == "table" and (rawget(problem, "message") or not getmetatable(problem) and plain(problem, 1))
  local text = tostring(told or problem):match("[^\n]*")
  -- Lua's own word comes first, as it sees into coroutines. It cuts the start off a long name.
  for ending, number in text:gmatch("%.*(.-):(%d+): ") do
    for _, each in pairs(own) do
      if each:sub(-#ending) == ending then file, line = each, number end
    end
  end
  return ('{"kind":"%s","error":%s,"message":%s,"at":%s}'):format(
    problem == EXIT and "exited" or "raised",
    quoted(problem == EXIT and "os.exit" or is_syntax and "a syntax error" or "an error"),
    quoted(text:gsub("^.*%.lua:%d+: ", ""):sub(1, 500)),
    file and ('{"file":%s,"number":%d}'):format(quoted(file), tonumber(line)) or "null"
  )
end

-- The handler does little, as the stack may have overflowed.
local function attempt(action)
  local file, line, level = nil, nil, 2
  local is_done, result = xpcall(action, function(problem)
    while not file and debug.getinfo(level, "") do
      local frame = debug.getinfo(level, "Sl")
      file, line, level = own[frame.source], frame.currentline, level + 1
    end
    return problem
  end)
  if is_done then return true, result end
  return false, failure_of(result, file, line)
end

local function function_names(...)
  local names = {}
  for _, holder in ipairs({ ... }) do
    for name, value in pairs(holder) do
      if type(value) == "function" and own[debug.getinfo(value, "S").source] then
        names[#names + 1] = quoted(tostring(name))
      end
    end
  end
  return concat(names, ",")
end

-- There is no `love`, as in plain LuaJIT, unless the file cannot be loaded without one.
local function module_in(file)
  local name, before = file:match("([^/\\]*)%.%w+$"), { [_G] = {}, [package.loaded] = {} }
  for space, copy in pairs(before) do
    for key, value in pairs(space) do copy[key] = value end
  end
  local function run() return chunk_of(file)(name) end
  local is_loaded, module = attempt(run)
  if is_loaded or not module:find("global 'love'") then return is_loaded, module end
  for space, copy in pairs(before) do
    for key in pairs(space) do space[key] = copy[key] end
  end
  setmetatable(_G, nil).love = setmetatable({}, { __index = function() return {} end })
  return attempt(run)
end

local handlers = {}

function handlers.load(request)
  if request.role ~= "judged" then host.hush() end
  use_folder(request.file:match("^(.*)[/\\]"))
  local is_loaded, module = module_in(request.file)
  if not is_loaded then return '"failure":' .. module end
  local exports, holder = type(module) == "table" and module or { move = module }, nil
  local found = exports[request.name:match("^[^.]*")] ~= nil and exports or _G
  for part in request.name:gmatch("[^.]+") do
    holder, found = found, type(found) == "table" and found[part] or nil
  end
  if type(found) ~= "function" then
    return ('"failure":{"kind":"missing","names":[%s]}'):format(function_names(exports, _G))
  end
  local count = debug.getinfo(found, "u").nparams or 4
  local is_a_method = debug.getinfo(found, "u").nparams and debug.getlocal(found, 1) == "self"
  move = is_a_method and function(...) return found(holder, ...) end or found
  takes_state = count - (is_a_method and 1 or 0) > 3
  return '"takes_state":' .. tostring(takes_state)
end

-- Moving

local function box_of(n) return { x = n[1] + 0.0, y = n[2] + 0.0, w = n[3] + 0.0, h = n[4] + 0.0 } end

local function answer_of(...)
  local first, parts = ..., {}
  if cv.on then note("null", logged, ...) end
  cv.on = false
  local is_a_pair = type(first) == "table" or type(first) == "cdata" and select("#", ...) == 1
  local given = is_a_pair and { first.x or first[1], first.y or first[2] } or { ... }
  for i = 1, is_a_pair and 2 or select("#", ...) do parts[i] = plain(given[i], 1) end
  return '"value":[' .. concat(parts, ",") .. "]"
end

function handlers.move(request)
  local box, step, solids = box_of(request.box), request.step, request.solids
  step = { x = step[1] + 0.0, y = step[2] + 0.0 }
  for i, solid in ipairs(solids) do solids[i] = box_of(solid) end
  for _, shape in ipairs(request.shapes) do
    local solid = solids[shape[1] + 1]
    solid.one_way, solid.corners = shape[2], shape[3]
    for _, corner in ipairs(solid.corners or {}) do corner.x, corner.y = corner[1], corner[2] end
  end
  local state = takes_state and (request.state == "" and {} or values.revived(host.decode(request.state)))
  if request.is_watched then
    events, ids, id_count, lines_left, cv.on = {}, {}, 0, MOST_LINES, true
    for _, input in ipairs({ box, step, unpack(solids) }) do logged(input) end
  end
  if not state then return answer_of(move(box, step, solids)) end
  local answer = answer_of(move(box, step, solids, state))
  local is_kept, text = pcall(values.kept, state, 0)
  if is_kept then return answer .. ',"state":' .. quoted(text) end
  return ('"failure":{"kind":"state","message":%s}'):format(quoted(text))
end

_G.__cv, _G.python, _G.arg = cv, nil, { [0] = "lua" }
function os.exit() error(EXIT) end
io.stdout:setvbuf("no")

while true do
  for _, request in ipairs(host.decode(host.receive())) do
    host.allow(request.seconds)
    deadline, events = host.clock() + request.seconds, nil
    local is_done, fields = attempt(function() return handlers[request["do"]](request) end)
    cv.on = false
    local log = events and ',"events":[' .. concat(events, ",") .. "]" or ""
    host.send("{" .. (is_done and "" or '"failure":') .. fields .. log .. "}")
  end
  host.allow(math.huge)
end
