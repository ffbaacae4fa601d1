extends RefCounted
## The base of every component. "waystone contract gen" writes the components. An
## object is one value: each change makes a new one.
##
## This is the twin of game/component_encoding.go.

var _data: PackedByteArray
var _at := 0


# Returns false if [param data] is not exactly one value.
func _decode(data: PackedByteArray) -> bool:
	_data = data
	_read()
	_data = PackedByteArray()
	return _at == data.size()


# Reads the fields in order.
func _read() -> void:
	pass


# Moves on by [param size] bytes, and returns whether there were that many.
func _take(size: int) -> bool:
	_at += size
	return _at <= _data.size()


func _bool() -> bool:
	return _take(1) and _data[_at - 1] != 0


# The first byte is apart, so that no negative number is shifted: GDScript refuses to.
func _int() -> int:
	var first := _data[_at - 1] if _take(1) else 0
	var half := ((first & 0x7f) >> 1) | (_unsigned() << 6 if first & 0x80 else 0)
	return ~half if first & 1 else half


func _unsigned() -> int:
	var value := 0
	for shift: int in range(0, 63, 7):
		var byte := _data[_at - 1] if _take(1) else 0
		value |= (byte & 0x7f) << shift
		if byte < 0x80:
			break
	return value


# How many things follow, each of which takes at least a byte.
func _count() -> int:
	return mini(_unsigned(), _data.size())


func _float() -> float:
	return _data.decode_float(_at - 4) if _take(4) else 0.0


func _string() -> String:
	var size := _count()
	return _data.slice(_at - size, _at).get_string_from_utf8() if _take(size) else ""


func _vector2() -> Vector2:
	return Vector2(_float(), _float())


func _vector3() -> Vector3:
	return Vector3(_float(), _float(), _float())


func _array(read_item: Callable) -> Array:
	var items := []
	for i: int in _count():
		items.append(read_item.call())
	return items


func _dictionary(read_item: Callable) -> Dictionary:
	var items := {}
	for i: int in _count():
		var key := _string()
		items[key] = read_item.call()
	return items
