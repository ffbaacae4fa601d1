extends RefCounted
## Builds a level's bounding volume hierarchy, as docs/level-format.md describes.

const _NUMBER_BITS := 22
const _MORTON_BITS := 13
const _LEAF_SIZE := 4
# Triangles with sides under these lengths, in units, are kept apart from larger ones.
const _SIZE_CLASSES: Array[int] = [4 << 10, 16 << 10, 64 << 10]

## The triangles, in the order of the leaves.
var triangles := PackedInt32Array()
var nodes := PackedInt32Array()

# The corners of each triangle's box.
var _least: Array[Vector3i] = []
var _greatest: Array[Vector3i] = []
var _keys := PackedInt64Array()


func _init(vertices: Array[Vector3i], unsorted: PackedInt32Array) -> void:
	for i: int in range(0, unsorted.size(), 4):
		var a := vertices[unsorted[i]]
		var b := vertices[unsorted[i + 1]]
		var c := vertices[unsorted[i + 2]]
		_least.append(a.min(b).min(c))
		_greatest.append(a.max(b).max(c))
	if _least.is_empty():
		return
	_sort()
	for key: int in _keys:
		var first := 4 * (key & ((1 << _NUMBER_BITS) - 1))
		triangles.append_array(unsorted.slice(first, first + 4))
	_add_node(0, _keys.size())


func _sort() -> void:
	# A sum of two corners is twice a centre, which sorts the same.
	var low := _least[0] + _greatest[0]
	var high := low
	for i: int in _least.size():
		low = low.min(_least[i] + _greatest[i])
		high = high.max(_least[i] + _greatest[i])
	var span := high - low
	var shift := maxi(_bit_length(span[span.max_axis_index()]) - _MORTON_BITS, 0)

	# Each number, with two zeros after each of its bits.
	var spread := PackedInt64Array([0])
	for n: int in range(1, 1 << _MORTON_BITS):
		spread.append(spread[n >> 1] << 3 | n & 1)

	for i: int in _least.size():
		var size := _greatest[i] - _least[i]
		var centre := _least[i] + _greatest[i] - low
		var morton := spread[centre.x >> shift] << 2 | spread[centre.z >> shift] << 1 | spread[centre.y >> shift]
		var size_class := _SIZE_CLASSES.bsearch(size[size.max_axis_index()], false)
		_keys.append((size_class << 3 * _MORTON_BITS | morton) << _NUMBER_BITS | i)
	_keys.sort()


# Adds the nodes over a run of keys, and returns the corners of their box.
func _add_node(first: int, end: int) -> Array[Vector3i]:
	var at := nodes.size()
	nodes.resize(at + 8)
	var least := Vector3i.MAX
	var greatest := Vector3i.MIN
	if end - first <= _LEAF_SIZE:
		for i: int in range(first, end):
			var number := _keys[i] & ((1 << _NUMBER_BITS) - 1)
			least = least.min(_least[number])
			greatest = greatest.max(_greatest[number])
		nodes[at + 6] = end - first
		nodes[at + 7] = first
	else:
		var bit := _bit_length(_keys[first] ^ _keys[end - 1]) - 1
		var middle := _keys.bsearch(_keys[end - 1] >> bit << bit)
		var left := _add_node(first, middle)
		var right := _add_node(middle, end)
		least = left[0].min(right[0])
		greatest = left[1].max(right[1])
		nodes[at + 6] = 0
		nodes[at + 7] = nodes.size() >> 3
	for axis: int in 3:
		nodes[at + axis] = least[axis]
		nodes[at + 3 + axis] = greatest[axis]
	return [least, greatest]


static func _bit_length(n: int) -> int:
	return String.num_int64(n, 2).length()
