-- Runs the agent with globals of its own, as a game may take `debug` or `type` for itself.
local host, globals = ..., {}
for name, value in pairs(_G) do globals[name] = value end
for _, library in ipairs({ "debug", "io", "math", "table" }) do
  globals[library] = {}
  for name, value in pairs(_G[library]) do globals[library][name] = value end
end

local function run(part, ...)
  local text, name = host.read(part), "@" .. part .. ".lua"
  return (setfenv and setfenv(loadstring(text, name), globals) or load(text, name, "t", globals))(...)
end

-- LÖVE adds Lua 5.3's `utf8` to LuaJIT.
local function make_utf8()
  local utf8 = { charpattern = "[%z\1-\127\194-\244][\128-\191]*" }
  for _, name in ipairs({ "char", "codepoint", "len", "offset" }) do
    utf8[name] = function(...) return select(2, assert(host.utf8(name, ...))) end
  end
  function utf8.codes(text)
    return function(_, last)
      local at = text:find(utf8.charpattern, last + 1)
      return at, at and utf8.codepoint(text, at)
    end, text, 0
  end
  return utf8
end
-- Last, so that a game's own utf8.lua comes first.
table.insert(package.searchers or package.loaders, function(name) return name == "utf8" and make_utf8 or nil end)

run("agent", host, run("values"))
