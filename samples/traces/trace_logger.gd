extends Node
## Logs a CharacterBody2D for Collision Visualizer. Add this node as a child of the body.
##
## Each physics tick it logs the body's box, what it asked of move_and_slide, and where it ended.
## The solids come from the physics server, so they are the ones that the body really meets:
## tiles and shapes on the layers of its mask, where they are now. The Output panel names the file.

# The scenery is logged this far around the body, and checked for changes this near to it.
const REACH := 1024.0
const NEAR := 24.0
# One query finds at most 2,048 shapes, and the reader takes a million characters in a line.
const PATCH := 256.0
const MOST_FOUND := 2048
const LONGEST_SCENERY := 600_000
const SAME := 0.02
const ROUND_SIDES := 24
const SEGMENT_WIDTH := 0.1
const ONE_WAY := " (one way)"
const MOVING := " (moving)"

# They outlive the node, so that a restarted level goes on in the same trace.
static var _files := {}
static var _writers := {}

## When empty, the file is named after the body, in the project's user data folder.
@export var path := ""

var _body: CharacterBody2D
var _query := PhysicsShapeQueryParameters2D.new()
var _last_tick := -2
var _last_box := Rect2()
var _last_origin := Vector2.ZERO
var _last_slid_from := Vector2.ZERO
var _centre := Vector2.INF
# Solids, by the body and the index of their shape.
var _scenery := {}
var _movers := {}
var _seen_to_move := {}


func _ready() -> void:
	process_physics_priority = 1_000_000  # After all of the game's own code.
	_query.shape = RectangleShape2D.new()
	_body = get_parent() as CharacterBody2D
	if _body == null:
		_stop("nothing is logged: this node's parent must be a CharacterBody2D")
		return
	if path.is_empty():
		path = "user://%s.jsonl" % String(_body.name).validate_filename()
	if _files.has(path):
		return
	var place := ProjectSettings.globalize_path(path)
	_files[path] = FileAccess.open(path, FileAccess.WRITE)
	if _files[path] == null:
		_stop("nothing is logged: %s cannot be opened" % place)
		return
	print("Trace logger: writing ", place)
	var heading := {
		version = 1,
		title = ProjectSettings.get_setting("application/config/name"),
		ticks_per_second = Engine.physics_ticks_per_second,
		bodies = [_body.name],
		one_way = ["*" + ONE_WAY],
		solid = ["*" + MOVING],
	}
	_write([heading])


func _physics_process(delta: float) -> void:
	var writer = _writers.get(path)
	if is_instance_valid(writer) and writer != self and writer.is_inside_tree():
		_stop("%s is not logged: give each logger a path of its own" % _body.name)
		return
	_writers[path] = self
	var outline := _body_outline()
	if _files.get(path) == null or outline.is_empty():
		return
	var tick := Engine.get_physics_frames()
	var box := _bounds(outline)
	var lines := _moves(box, delta) if tick == _last_tick + 1 else [_line("start", box)]
	if box.is_finite():
		_add_solids(lines[0], box)
		lines[0].inset = _inset(outline, box)
	lines[-1].on_floor = _body.is_on_floor()
	for line in lines:
		line.tick = tick
	_write(lines)
	_last_tick = tick
	_last_box = box
	_last_origin = _body.global_position
	_last_slid_from = _last_origin - _body.get_position_delta()


## The phase called script is any move that was not made by the tick's last move_and_slide.
func _moves(box: Rect2, delta: float) -> Array:
	var lines := [_line("input", _last_box)]
	var reached := _last_box
	var slid_from := _body.global_position - _body.get_position_delta()
	var is_in_place := slid_from.distance_to(_last_origin) < SAME
	if is_in_place or slid_from.distance_to(_last_slid_from) > SAME:
		var wish := _body.get_last_motion()
		# By now `velocity` is what is left of the wish. The first collision knows all of it.
		if _body.get_slide_collision_count() > 0:
			var first := _body.get_slide_collision(0)
			wish = first.get_travel() + first.get_remainder()
		var centre := reached.get_center()
		lines[0].vectors = {velocity = _numbers([centre.x, centre.y, wish.x, wish.y])}
		if not is_in_place:
			reached.position += slid_from - _last_origin
			lines.append(_line("script", reached))
		reached.position += _body.get_real_velocity() * delta
		reached = box if _is_same(reached, box) else reached
		lines.append(_line("move_and_slide", reached))
	if reached != box:
		lines.append(_line("script", box))
	return lines


func _is_same(one: Rect2, other: Rect2) -> bool:
	return one.position.distance_to(other.position) < SAME and one.end.distance_to(other.end) < SAME


func _line(phase: String, box: Rect2) -> Dictionary:
	return {phase = phase, boxes = {_body.name: _box_numbers(box)}}


func _body_outline() -> PackedVector2Array:
	var points := PackedVector2Array()
	for id in _body.get_shape_owners():
		if not _body.is_shape_owner_disabled(id):
			var place := _body.global_transform * _body.shape_owner_get_transform(id)
			for index in _body.shape_owner_get_shape_count(id):
				for outline in _outlines(_body.shape_owner_get_shape(id, index).get_rid(), place):
					points.append_array(outline)
	return points


## How far the box may be in a solid while the shape is not, as at a capsule's corners.
func _inset(outline: PackedVector2Array, box: Rect2) -> float:
	var inset := 0.0
	for corner in _corners(box):
		var nearest := INF
		for point in outline:
			nearest = minf(nearest, maxf(absf(point.x - corner.x), absf(point.y - corner.y)))
		inset = maxf(inset, nearest)
	return snappedf(inset, 0.05)


func _add_solids(line: Dictionary, box: Rect2) -> void:
	_query.collision_mask = _body.collision_mask
	var excluded: Array[RID] = [_body.get_rid()]
	for other in _body.get_collision_exceptions():
		if other != null:
			excluded.append(other.get_rid())
	_query.exclude = excluded
	var near := box.grow(NEAR + minf(box.position.distance_to(_last_box.position), PATCH / 2))
	var found := _solids_in(near)
	if _has_changed(near, found) or box.position.distance_to(_centre) > REACH / 2:
		line.scenery = _survey(box.position)
	# A mover is followed from afar, so that its speed is known by the time that it is met.
	for key in _movers:
		if not found.has(key) and _movers[key].box.intersects(box.grow(REACH)):
			found.merge(_solids_in(_movers[key].box.grow(NEAR), key))
	_movers = {}
	for key in found:
		if _is_mover(found[key]):
			_movers[key] = found[key]
			line.boxes[_mover_name(found[key])] = _box_numbers(found[key].box)


func _has_changed(near: Rect2, found: Dictionary) -> bool:
	var has_changed := false
	for key in found:
		var was = _scenery.get(key)
		if was != null and was.place != found[key].place:
			_seen_to_move[key[0]] = true
		has_changed = has_changed or was != (null if _is_mover(found[key]) else found[key])
	for key in _scenery:
		if not has_changed and _scenery[key].box.intersects(near) and not found.has(key):
			has_changed = _solids_in(_scenery[key].box, key).get(key) != _scenery[key]
	return has_changed


## The nearest solids come first, in case they do not all fit.
func _survey(centre: Vector2) -> Dictionary:
	_centre = centre
	_scenery = {}
	var offsets := []
	for x in range(-REACH, REACH + 1, PATCH):
		for y in range(-REACH, REACH + 1, PATCH):
			offsets.append(Vector2(x, y))
	offsets.sort_custom(func(a, b): return a.length() < b.length())
	var shapes := {}
	var length := 0
	for offset in offsets:
		var found := _solids_in(Rect2(centre + offset, Vector2.ZERO).grow(PATCH / 2))
		for key in found:
			var solid: Dictionary = found[key]
			if _is_mover(solid):
				_movers[key] = solid
			elif not _scenery.has(key):
				_scenery[key] = solid
				for outline in solid.outlines:
					var label: String = solid.name + solid.suffix
					if shapes.has(label):
						label = "%s #%d%s" % [solid.name, shapes.size(), solid.suffix]
					shapes[label] = _shape_numbers(outline)
					length += label.length() + str(shapes[label]).length()
		if length > LONGEST_SCENERY:
			break
	return shapes


func _solids_in(area: Rect2, only := []) -> Dictionary:
	_query.shape.size = area.size
	_query.transform = Transform2D(0, area.get_center())
	var solids := {}
	for hit in _body.get_world_2d().direct_space_state.intersect_shape(_query, MOST_FOUND):
		var key := [hit.rid, hit.shape]
		if only.is_empty() or key == only:
			var solid := _solid(hit.collider, hit.rid, hit.shape)
			if not solid.is_empty():
				solids[key] = solid
	return solids


func _solid(node: Object, body: RID, index: int) -> Dictionary:
	var place: Transform2D = PhysicsServer2D.body_get_state(
		body, PhysicsServer2D.BODY_STATE_TRANSFORM
	)
	place *= PhysicsServer2D.body_get_shape_transform(body, index)
	var outlines := _outlines(PhysicsServer2D.body_get_shape(body, index), place)
	if outlines.is_empty() or not place.is_finite():
		return {}
	var box := _bounds(outlines[0])
	for outline in outlines:
		box = box.merge(_bounds(outline))
	var label := "shape"
	var is_one_way := false
	if node is Node and node.is_inside_tree():
		label = String(node.get_path()).trim_prefix("/root/")
		if node is CollisionObject2D and index < _shape_count(node):
			label += " %d" % index if index else ""
			is_one_way = node.is_shape_owner_one_way_collision_enabled(node.shape_find_owner(index))
		elif node.has_method("get_cell_tile_data") and node.tile_set != null:
			var within: Vector2 = node.to_local(_point_in(outlines[0]))
			label += " %s" % node.local_to_map(within)
			is_one_way = _is_one_way_tile(node, body, within)
	# A trace knows only one-way solids that are stood on.
	if is_one_way and place.y.normalized().y < 0.5:
		return {}
	return {
		name = label,
		suffix = ONE_WAY if is_one_way else "",
		body = body,
		place = place,
		outlines = outlines,
		box = box,
		is_animated = node is AnimatableBody2D,
		is_free = node is PhysicsBody2D and not node is StaticBody2D,
	}


func _shape_count(node: CollisionObject2D) -> int:
	var count := 0
	for id in node.get_shape_owners():
		count += node.shape_owner_get_shape_count(id)
	return count


## The physics server does not tell, so the tile that has this point is asked.
func _is_one_way_tile(map: Node2D, body: RID, point: Vector2) -> bool:
	var map_layer := [map.get_layer_for_body_rid(body)] if map.is_class("TileMap") else []
	var middle: Vector2i = map.local_to_map(point)
	for cell in [middle] + Array(map.get_surrounding_cells(middle)):
		var tile: TileData = map.callv("get_cell_tile_data", map_layer + [cell])
		if tile == null:
			continue
		var flips: int = map.callv("get_cell_alternative_tile", map_layer + [cell])
		var at: Vector2 = point - map.map_to_local(cell)
		at.x *= -1 if flips & TileSetAtlasSource.TRANSFORM_FLIP_H else 1
		at.y *= -1 if flips & TileSetAtlasSource.TRANSFORM_FLIP_V else 1
		at = Vector2(at.y, at.x) if flips & TileSetAtlasSource.TRANSFORM_TRANSPOSE else at
		for layer in map.tile_set.get_physics_layers_count():
			var bits: int = map.tile_set.get_physics_layer_collision_layer(layer)
			if bits != PhysicsServer2D.body_get_collision_layer(body):
				continue
			for index in tile.get_collision_polygons_count(layer):
				var polygon := tile.get_collision_polygon_points(layer, index)
				if Geometry2D.is_point_in_polygon(at, polygon):
					return tile.is_collision_polygon_one_way(layer, index)
	return false


func _is_mover(solid: Dictionary) -> bool:
	return solid.is_free or solid.is_animated or _seen_to_move.has(solid.body)


## A box that is called a platform, and is in no list, may stop a body but is not sure to.
func _mover_name(solid: Dictionary) -> String:
	if solid.is_free or solid.outlines.size() > 1 or not _is_box(solid.outlines[0]):
		return solid.name + " (around a platform)"
	return solid.name + (solid.suffix if solid.suffix else MOVING)


func _outlines(shape: RID, place: Transform2D) -> Array:
	var data = PhysicsServer2D.shape_get_data(shape)
	var outlines := []
	match PhysicsServer2D.shape_get_type(shape):
		PhysicsServer2D.SHAPE_RECTANGLE:
			outlines = [_corners(Rect2(-data, data * 2))]
		PhysicsServer2D.SHAPE_CIRCLE:
			outlines = [_capsule(data, data * 2)]
		PhysicsServer2D.SHAPE_CAPSULE:
			# The server gives the radius and the height back in the other order.
			outlines = [_capsule(minf(data.x, data.y), maxf(data.x, data.y))]
		PhysicsServer2D.SHAPE_CONVEX_POLYGON:
			outlines = [data] if data.size() > 2 else []
		PhysicsServer2D.SHAPE_SEGMENT:
			outlines = [_bar(data.position, data.size, SEGMENT_WIDTH)]
		PhysicsServer2D.SHAPE_CONCAVE_POLYGON:
			for index in range(0, data.size() - 1, 2):
				outlines.append(_bar(data[index], data[index + 1], SEGMENT_WIDTH))
		PhysicsServer2D.SHAPE_WORLD_BOUNDARY:
			var centre := _centre if _centre.is_finite() else Vector2.ZERO
			var along: Vector2 = data[0].orthogonal()
			var middle: Vector2 = along * along.dot(place.affine_inverse() * centre)
			middle += data[0] * (data[1] - PATCH / 2)
			outlines = [_bar(middle - along * REACH, middle + along * REACH, PATCH)]
	return outlines.map(func(outline): return place * outline)


func _capsule(radius: float, height: float) -> PackedVector2Array:
	var points := PackedVector2Array()
	for half in 2:
		var centre := Vector2(0, (height / 2 - radius) * (1 - 2 * half))
		for step in (ROUND_SIDES >> 1) + int(height > radius * 2):
			var angle := PI * half + TAU * step / ROUND_SIDES
			points.append(centre + Vector2.from_angle(angle) * radius)
	return points


func _bar(from: Vector2, to: Vector2, width: float) -> PackedVector2Array:
	var side := from.direction_to(to).orthogonal() * width / 2
	return [from + side, to + side, to - side, from - side]


func _corners(box: Rect2) -> PackedVector2Array:
	var end := box.end
	return [box.position, Vector2(end.x, box.position.y), end, Vector2(box.position.x, end.y)]


func _bounds(points: PackedVector2Array) -> Rect2:
	var box := Rect2(points[0], Vector2.ZERO)
	for point in points:
		box = box.expand(point)
	return box


## Off the middle, which may lie just where two tiles meet.
func _point_in(convex: PackedVector2Array) -> Vector2:
	var sum := Vector2.ZERO
	for point in convex:
		sum += point
	return (sum / convex.size()).lerp(convex[0], 0.013)


func _is_box(outline: PackedVector2Array) -> bool:
	for corner in _corners(_bounds(outline)):
		if not Array(outline).any(func(point): return point.distance_to(corner) < SAME):
			return false
	return true


func _shape_numbers(outline: PackedVector2Array) -> Array:
	if _is_box(outline):
		return _box_numbers(_bounds(outline))
	return Array(outline).map(func(point): return _numbers([point.x, point.y]))


func _box_numbers(box: Rect2) -> Array:
	return _numbers([box.position.x, box.position.y, box.size.x, box.size.y])


## JSON has no NaN and no infinity, so they go as text.
func _numbers(numbers: Array) -> Array:
	return numbers.map(func(n): return snappedf(n, 0.001) if is_finite(n) else str(n))


func _write(lines: Array) -> void:
	var file: FileAccess = _files[path]
	var is_stored := true
	for line in lines:
		# It returns nothing before Godot 4.4.
		is_stored = is_stored and file.call("store_line", JSON.stringify(line, "", false)) != false
	var length := file.get_position()
	file.flush()  # So that the window can follow it, and a crash loses at most a tick.
	if not is_stored or file.get_length() < length:
		_files[path] = null
		_stop("nothing more is logged: %s cannot be written" % file.get_path_absolute())


func _stop(words: String) -> void:
	print("Trace logger: ", words)
	set_physics_process(false)
