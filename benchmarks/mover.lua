-- A plain mover, to compare a tick with: an axis at a time against tiles, and then pairs by a grid.
-- Reads the tower's rows and its bodies from the files beside it, and prints the seconds of a tick.
local floor, SIZE, TILE, TICKS = math.floor, 24, 32, 60
local rows, bodies = {}, {}
for row in io.lines("rows.txt") do rows[#rows + 1] = row end
for line in io.lines("bodies.txt") do
  local x, y, dx = line:match("(%S+) (%S+) (%S+)")
  bodies[#bodies + 1] = { x = tonumber(x), y = tonumber(y), dx = tonumber(dx), dy = 0 }
end

local function solid_under(x, y)
  for j = floor(y / TILE), floor((y + SIZE - 1e-6) / TILE) do
    for i = floor(x / TILE), floor((x + SIZE - 1e-6) / TILE) do
      if rows[j + 1] and rows[j + 1]:byte(i + 1) == 35 then return i * TILE, j * TILE end
    end
  end
end

local function move(body)
  body.dy = body.dy + 0.25
  body.y = body.y + body.dy
  local left, top = solid_under(body.x, body.y)
  if top then body.y, body.dy = body.dy > 0 and top - SIZE or top + TILE, 0 end
  body.x = body.x + body.dx
  left = solid_under(body.x, body.y)
  if left then body.x, body.dx = body.dx > 0 and left - SIZE or left + TILE, -body.dx end
end

local function meet(body, grid)
  local column, row = floor(body.x / TILE), floor(body.y / TILE)
  for j = row - 1, row + 1 do
    for i = column - 1, column + 1 do
      local other = grid[j * 4096 + i]
      if other and math.abs(other.x - body.x) < SIZE and math.abs(other.y - body.y) < SIZE then
        body.dx, other.dx = other.dx, body.dx
      end
    end
  end
  grid[row * 4096 + column] = body
end

local start = os.clock()
for _ = 1, TICKS do
  local grid = {}
  for _, body in ipairs(bodies) do
    move(body)
    meet(body, grid)
  end
end
print((os.clock() - start) / TICKS)
