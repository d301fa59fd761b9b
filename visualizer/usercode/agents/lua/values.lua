-- The user's values, as JSON.
local values = {}
local MOST_PARTS, DEEPEST_STATE = 12, 50
local PLACE = { "x", "y", "w", "h", "width", "height" }

local function quoted(text)
  return '"' .. text:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
end
values.quoted = quoted

local function is_finite(number) return number - number == 0 end

-- Lua 5.4 tells 1 from 1.0, so the point is kept.
local function exact(number)
  if math.type and math.type(number) == "integer" then return ("%d"):format(number) end
  local text = ("%.17g"):format(number)
  return text:find("[.e]") and text or text .. ".0"
end

local function joined(open, parts, close) return open .. table.concat(parts, ",") .. close end

local function read(value, key) return value[key] end

-- The first few parts of it, to be shown.
function values.plain(value, depth)
  local kind, parts = type(value), {}
  if kind == "number" and is_finite(value) then return exact(value) end
  if kind == "nil" then return "null" end
  if kind == "boolean" then return tostring(value) end
  if kind == "number" or kind == "string" then return quoted(tostring(value):sub(1, 48)) end
  if kind == "function" or kind == "thread" then return '"function"' end
  if depth == 0 then return '"..."' end
  if kind == "table" and rawget(value, 1) ~= nil then
    for i = 1, 5 do
      if rawget(value, i) == nil then break end
      parts[i] = values.plain(rawget(value, i), depth - 1)
    end
    return joined("[", parts, "]")
  end
  local fields, count = {}, 0
  for key, part in next, kind == "table" and value or {} do
    if type(key) == "string" and type(part) ~= "function" and count < MOST_PARTS then
      fields[key], count = part, count + 1
    end
  end
  for _, key in ipairs(PLACE) do
    local ok, part = pcall(kind == "table" and rawget or read, value, key)
    if ok and type(part) == "number" then fields[key] = part end
  end
  for key, part in pairs(fields) do
    parts[#parts + 1] = quoted(key) .. ":" .. values.plain(part, depth - 1)
  end
  return joined("{", parts, "}")
end

-- All of it, so that `revived` gives the same again. It raises what it could not keep.
function values.kept(value, depth)
  local kind = type(value)
  if kind == "number" then
    if is_finite(value) then return exact(value) end
    return ('{"!":["number",%d]}'):format(value > 0 and 1 or value < 0 and -1 or 0)
  end
  if kind == "string" then return quoted(value) end
  if kind == "boolean" then return tostring(value) end
  if kind ~= "table" then error("a " .. kind, 0) end
  if getmetatable(value) then error("a table with a metatable", 0) end
  if depth > DEEPEST_STATE then error("a table that holds itself", 0) end
  local parts, is_named = {}, value["!"] == nil
  for key in pairs(value) do is_named = is_named and type(key) == "string" end
  for key, part in pairs(value) do
    local pair = is_named and "%s:%s" or "[%s,%s]"
    parts[#parts + 1] = pair:format(values.kept(key, depth + 1), values.kept(part, depth + 1))
  end
  table.sort(parts)
  return is_named and joined("{", parts, "}") or joined('{"!":["pairs",[', parts, "]]}")
end

function values.revived(value)
  if type(value) ~= "table" then return value end
  local tagged, made = value["!"], {}
  if tagged and tagged[1] == "number" then return tagged[2] / 0 end
  for key, part in pairs(tagged and tagged[2] or value) do
    if tagged then key, part = values.revived(part[1]), part[2] end
    made[key] = values.revived(part)
  end
  return made
end

return values
