extends SceneTree
## A platformer that plays itself. Its options come as JSON in the variable OPTIONS.

const ROWS = [
	"##############################",
	"#7                          F#",
	"#                            #",
	"#                            #",
	"#        ===        ##       #",
	"#                            #",
	"#   ===         ggg      ==  #",
	"#          /##L              #",
	"#         /####L     x       #",
	"##############################",
]
const H = TileSetAtlasSource.TRANSFORM_FLIP_H
const V = TileSetAtlasSource.TRANSFORM_FLIP_V
const T = TileSetAtlasSource.TRANSFORM_TRANSPOSE
# Each letter's column in the atlas, and its flips. Nothing meets g, which is on another layer.
const TILES = {
	"#": [0, 0], "x": [0, 0], "/": [1, 0], "L": [1, H], "F": [1, V], "7": [1, H | V | T],
	"=": [2, 0], "g": [3, 0],
}

var options: Dictionary = JSON.parse_string(OS.get_environment("OPTIONS"))
var level: Node2D
var map: Node2D
var ticks := 0


class Hero extends CharacterBody2D:
	var bug := ""
	var random := RandomNumberGenerator.new()
	var way := 1

	func _physics_process(delta):
		if random.randf() < 0.015:
			way = random.randi_range(-1, 1)
		velocity = Vector2(way * 180, velocity.y + 900 * delta)
		if is_on_floor() and random.randf() < 0.04:
			velocity.y = -random.randf_range(200, 480)
		if bug == "dash" and is_on_wall():
			position.x += way * 12
		move_and_slide()
		if bug == "ledge" and is_on_wall() and not test_move(global_transform, Vector2(0, -34)):
			position.y -= 34
		if bug == "nan" and Engine.get_physics_frames() == 50:
			position.x = NAN


class Lift extends Node:
	var swing: Vector2
	var time := 0.0
	@onready var home: Vector2 = get_parent().position

	func _physics_process(delta):
		time += delta
		get_parent().position = home + swing * sin(time)


func _initialize():
	build()


func _physics_process(_delta):
	ticks += 1
	if ticks == 100:
		map.callv("erase_cell", ([0] if map is TileMap else []) + [Vector2i(21, 8)])
	if ticks == options.get("restart", 0):
		level.free()
		build()
	return ticks >= options.get("ticks", 3000)


func build():
	level = Node2D.new()
	level.name = "Level"
	level.position = Vector2(100, 50)
	map = ClassDB.instantiate(options.get("map", "TileMapLayer"))
	map.name = "Tiles"
	map.tile_set = tile_set()
	map.scale = Vector2(2, 2)
	for y in ROWS.size():
		for x in ROWS[y].length():
			if ROWS[y][x] in TILES:
				var tile = TILES[ROWS[y][x]]
				var cell = [Vector2i(x, y), 0, Vector2i(tile[0], 0), tile[1]]
				map.callv("set_cell", ([0] if map is TileMap else []) + cell)
	level.add_child(map)
	add(StaticBody2D.new(), "Crate", Vector2(230, 276), box(24, 24))
	add(StaticBody2D.new(), "Tilted", Vector2(760, 292), box(40, 40)).rotation = PI / 4
	add(StaticBody2D.new(), "Boulder", Vector2(580, 292), circle(20))
	add(StaticBody2D.new(), "Shelf", Vector2(70, 150), box(60, 8), true)
	add(StaticBody2D.new(), "Ghost", Vector2(130, 270), box(30, 30)).collision_layer = 2
	add(StaticBody2D.new(), "Off", Vector2(170, 270), box(30, 30)).get_child(0).disabled = true
	add(Area2D.new(), "Coin", Vector2(280, 270), box(30, 30))
	swing(add(AnimatableBody2D.new(), "Ferry", Vector2(530, 215), box(50, 8)), Vector2(30, 0))
	swing(add(AnimatableBody2D.new(), "Lift", Vector2(890, 230), box(50, 8), true), Vector2(0, 45))
	swing(add(StaticBody2D.new(), "Raft", Vector2(700, 215), box(40, 8)), Vector2(20, 0))
	swing(add(AnimatableBody2D.new(), "Ball", Vector2(285, 225), circle(12)), Vector2(10, 0))
	if options.get("boundary"):
		add(StaticBody2D.new(), "Sea", Vector2(0, 280), WorldBoundaryShape2D.new())
		var rope := SegmentShape2D.new()
		rope.b = Vector2(80, -20)
		add(StaticBody2D.new(), "Rope", Vector2(100, 250), rope)
	var capsule := CapsuleShape2D.new()
	capsule.radius = 8
	capsule.height = 28
	var shapes = {box = box(16, 28), capsule = capsule, circle = circle(10)}
	var start := Vector2(options.get("start", 80), 100)
	var hero = add(Hero.new(), "Hero", start, shapes[options.get("shape", "box")])
	hero.get_child(0).position.y = -14
	hero.bug = options.get("bug", "")
	hero.random.seed = options.get("seed", 1)
	var logger = load("res://trace_logger.gd").new()
	logger.path = options.get("path", "")
	hero.add_child(logger)
	root.add_child(level)


func tile_set():
	var tiles := TileSet.new()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(64, 16, false, Image.FORMAT_RGB8))
	tiles.add_source(atlas)
	tiles.add_physics_layer()
	tiles.add_physics_layer()
	tiles.set_physics_layer_collision_layer(1, 2)
	var square = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	var ledge = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, -4), Vector2(-8, -4)]
	for column in 4:
		atlas.create_tile(Vector2i(column, 0))
		var tile := atlas.get_tile_data(Vector2i(column, 0), 0)
		var layer := int(column == 3)
		tile.add_collision_polygon(layer)
		tile.set_collision_polygon_points(layer, 0, [square, square.slice(1), ledge, square][column])
		tile.set_collision_polygon_one_way(layer, 0, column == 2)
	return tiles


func add(body, label, at, shape, is_one_way = false):
	var holder := CollisionShape2D.new()
	holder.shape = shape
	holder.one_way_collision = is_one_way
	body.name = label
	body.position = at
	body.add_child(holder)
	level.add_child(body)
	return body


func swing(body, reach):
	var lift := Lift.new()
	lift.swing = reach
	body.add_child(lift)


func box(width, height):
	var shape := RectangleShape2D.new()
	shape.size = Vector2(width, height)
	return shape


func circle(radius):
	var shape := CircleShape2D.new()
	shape.radius = radius
	return shape
