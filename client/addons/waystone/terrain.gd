extends RefCounted
## A zone's island and its trees, grown from the same seed as on the server.
##
## This is the twin of game/internal/space/terrain and must give the same bits, so it
## uses only integers and 64-bit floats: no [Vector3] arithmetic and no engine
## noise. Change both together. The ground is worked out as it is asked for.

## Metres between the corners of the ground's triangles.
const SPACING := 2

const _UNITS_PER_METRE := 256.0
const _ONE := 1 << 16 # 1.0 in the fixed-point numbers that shape the land
const _MASK := 0xffffffff

# Each plot holds at most one tree, away from its edges.
const _PLOT := 8
const _PLOT_MARGIN := 2
const _TREE_LINE := 1.0
const _TREE_SLOPE := 0.6

enum WaystoneLayer { HILLS, COAST = 4, PLATEAU, CLIFF, FOREST, TREE, TRUNK }

## The side of the square, in metres. X and Z run from 0 to it.
var size: float
## The height of the sea.
var water: float
## No land is higher than this.
var max_height: float

var _seed: int
var _density: int
var _stride: int
var _plots: int
var _corners := PackedInt32Array() # -1 until worked out
var _trees := {} # by plot


## [param params] is a zone's "terrain" in the content.
func _init(params: Dictionary) -> void:
	_seed = int(params.get("seed", 0))
	size = float(params["size"])
	max_height = float(params.get("height", 0.0))
	water = float(params.get("water", 0.0))
	_density = int(float(params.get("trees", 0.0)) * _ONE)
	_stride = int(size / SPACING) + 1
	_plots = int(size / _PLOT)
	_corners.resize(_stride * _stride)
	_corners.fill(-1)


## The height of a corner of the triangles, or of the nearest one on the square.
func corner(column: int, row: int) -> float:
	column = clampi(column, 0, _stride - 1)
	row = clampi(row, 0, _stride - 1)
	var at := row * _stride + column
	if _corners[at] < 0:
		_corners[at] = _corner_height(column, row)
	return _corners[at] / _UNITS_PER_METRE


## The height of the land or the sea bed at a point.
func height_at(x: float, z: float) -> float:
	return surface(x, z)[0]


## The height at a point, then its rise for each metre along X and along Z.
## Each square of corners is two flat triangles, cut from +X to +Z.
func surface(x: float, z: float) -> PackedFloat64Array:
	x = clampf(x, 0.0, size) / SPACING
	z = clampf(z, 0.0, size) / SPACING
	var column := mini(int(x), _stride - 2)
	var row := mini(int(z), _stride - 2)
	var u := x - column
	var v := z - row
	var east := corner(column + 1, row)
	var south := corner(column, row + 1)
	var height: float
	var rise_x: float
	var rise_z: float
	if u + v <= 1.0:
		var first := corner(column, row)
		rise_x = east - first
		rise_z = south - first
		height = first + rise_x * u + rise_z * v
	else:
		var last := corner(column + 1, row + 1)
		rise_x = last - south
		rise_z = last - east
		height = last - rise_x * (1.0 - u) - rise_z * (1.0 - v)
	return PackedFloat64Array([height, rise_x / SPACING, rise_z / SPACING])


## The only tree whose trunk can be within 1.5 m of a point on the square, as X,
## the ground's height, Z, and in W its radius, which is 0 if there is none.
## X, Z and W are whole 64ths of a metre, so a [Vector4] holds them exactly.
func tree_near(x: float, z: float) -> Vector4:
	return _tree(mini(int(x / _PLOT), _plots - 1), mini(int(z / _PLOT), _plots - 1))


## The trees that stand in [param area], each as [method tree_near] gives it.
func trees_in(area: Rect2) -> Array[Vector4]:
	var found: Array[Vector4] = []
	var first := Vector2i((area.position / _PLOT).floor())
	var end := Vector2i((area.end / _PLOT).ceil())
	for row: int in range(maxi(first.y, 0), mini(end.y, _plots)):
		for column: int in range(maxi(first.x, 0), mini(end.x, _plots)):
			var tree := _tree(column, row)
			if tree.w > 0.0 and area.has_point(Vector2(tree.x, tree.z)):
				found.append(tree)
	return found


func _tree(column: int, row: int) -> Vector4:
	var at := row * _plots + column
	if not _trees.has(at):
		_trees[at] = _plant(column, row)
	return _trees[at]


# Nothing below is ever negative where it is shifted, so ">> 16" is "/ _ONE".
func _plant(column: int, row: int) -> Vector4:
	var woods := _ease(2 * _noise(WaystoneLayer.FOREST, column, row, 7) - (_ONE >> 1))
	var chance := (_density * ((_ONE >> 3) + 2 * woods)) >> 16
	if _hash(WaystoneLayer.TREE, column, row) % _ONE >= chance:
		return Vector4.ZERO
	var bits := _hash(WaystoneLayer.TRUNK, column, row)
	var x := column * _PLOT + _PLOT_MARGIN + (bits & 255) / 64.0
	var z := row * _PLOT + _PLOT_MARGIN + ((bits >> 8) & 255) / 64.0
	var ground := surface(x, z)
	var slope_squared := ground[1] * ground[1] + ground[2] * ground[2]
	if ground[0] < water + _TREE_LINE or slope_squared > _TREE_SLOPE * _TREE_SLOPE:
		return Vector4.ZERO
	return Vector4(x, ground[0], z, (16 + ((bits >> 16) & 15)) / 64.0)


func _corner_height(column: int, row: int) -> int:
	var half := (_stride - 1) >> 1
	var off_centre := (column - half) * (column - half) + (row - half) * (row - half)
	@warning_ignore("integer_division")
	var from_edge := _ONE - off_centre * _ONE / (half * half)
	@warning_ignore("integer_division")
	var inland := _ease((from_edge - _noise(WaystoneLayer.COAST, column, row, 24) / 3) * 3 / 2)
	if inland == 0:
		return 0

	var octaves := 16 * _noise(WaystoneLayer.HILLS, column, row, 56)
	octaves += 8 * _noise(WaystoneLayer.HILLS + 1, column, row, 26)
	octaves += 3 * _noise(WaystoneLayer.HILLS + 2, column, row, 12)
	octaves += _noise(WaystoneLayer.HILLS + 3, column, row, 5)
	@warning_ignore("integer_division")
	var hills := octaves / 28

	var cliff := _ease(3 * _noise(WaystoneLayer.CLIFF, column, row, 18) - _ONE - (_ONE >> 2))
	var sharpness := 3 + ((24 * cliff) >> 16)
	@warning_ignore("integer_division")
	var above_rim := _noise(WaystoneLayer.PLATEAU, column, row, 36) - _ONE * 7 / 10
	var plateau := _ease((_ONE >> 1) + above_rim * sharpness)

	@warning_ignore("integer_division")
	var land := _ONE * 3 / 20 + ((hills * hills) >> 16) * 7 / 10 + plateau * 3 / 20
	return (((land * inland) >> 16) * int(max_height * _UNITS_PER_METRE)) >> 16


func _noise(layer: int, x: int, z: int, period: int) -> int:
	@warning_ignore("integer_division")
	var column := x / period
	@warning_ignore("integer_division")
	var row := z / period
	@warning_ignore("integer_division")
	var u := _ease(x % period * _ONE / period)
	@warning_ignore("integer_division")
	var v := _ease(z % period * _ONE / period)
	var north := _mix(_hash(layer, column, row), _hash(layer, column + 1, row), u)
	var south := _mix(_hash(layer, column, row + 1), _hash(layer, column + 1, row + 1), u)
	return _mix(north, south, v)


# Blends the low 16 bits of a and b.
func _mix(a: int, b: int, weight: int) -> int:
	return ((a % _ONE) * (_ONE - weight) + (b % _ONE) * weight) >> 16


func _ease(t: int) -> int:
	t = clampi(t, 0, _ONE)
	return (((t * t) >> 16) * (3 * _ONE - 2 * t)) >> 16


func _hash(layer: int, x: int, z: int) -> int:
	var h := (_seed + layer * 0x3c6ef372 + x * 0x1b873593 + z * 0x27d4eb2f) & _MASK
	h = ((h ^ (h >> 16)) * 0x21f0aaad) & _MASK
	h = ((h ^ (h >> 15)) * 0x735a2d97) & _MASK
	return h ^ (h >> 15)
