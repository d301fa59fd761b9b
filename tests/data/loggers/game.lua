local scenery = { floor = { 0, 20, 99, 5 }, ramp = { { 50, 20 }, { 60, 10 }, { 60, 20 } } }
local trace = require("trace_logger")(os.getenv("TRACE"), { scenery = scenery })
local hero = { x = 2, y = 2, w = 3, h = 4 }
hero.self = hero
local huge = {}
for index = 1, 30000 do huge[index] = index end
local odd = {
  boxes = { coin = { 9, 2, 1, 1 } },
  loop = hero,
  userdata = love and love.math.newTransform() or io.stdout,
  [{}] = print,
  far = math.huge,
  broken = "\255\0\237\160\128",
  hostile = setmetatable({}, { __index = error, __pairs = error, __len = error }),
  huge = huge,
}
for _ = 1, 2 do
  trace.next_tick()
  trace.wish("hero", { 1.5, 2, 3, 4 }, 0.5, 0, odd)
  trace.log("move", { boxes = { hero = hero }, points = {}, note = 'a "b"\n\\é', on_ground = true })
end
for _, left in ipairs({ 0 / 0, math.huge }) do
  trace.next_tick()
  trace.wish("hero", { left, 2, 3, 4 }, 0, 0)
end
trace.wish("nobody", nil)
trace.log("level", { scenery = { ("x"):rep(1000000) } })
trace.close()
trace.log("late")
trace.close()
print("The game went on.")
