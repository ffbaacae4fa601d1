extends Node
## Finds a zone's level: among the game's own files, in the cache, or on the portal.

## A download has ended. The level has an error if every attempt failed.
signal downloaded(level: WaystoneLevel)

const WaystoneLevel := preload("res://addons/waystone/level.gd")
const WaystonePortal := preload("res://addons/waystone/portal.gd")

const CACHE := "user://waystone/levels"

# Beyond this many bytes, the oldest downloads are deleted.
const _CACHE_BYTES := 512 << 20
# The pause before each further attempt at a download, in seconds.
const _PAUSES: Array[float] = [0.5, 1.0, 2.0, 4.0]

var _portal: WaystonePortal
# The download under way. A coroutine with another number has been cancelled.
var _checksum := ""
var _number := 0


func _init(portal: WaystonePortal) -> void:
	_portal = portal


## Returns the level with this checksum if it is at [param shipped_path] or in the
## cache, or else null.
func find(shipped_path: String, checksum: String) -> WaystoneLevel:
	for path: String in [shipped_path, _cache_path(checksum)]:
		if FileAccess.file_exists(path):
			var level := _parse(FileAccess.get_file_as_bytes(path), checksum)
			if not level.error:
				return level
	return null


## Downloads a level into the cache, in place of any other that is under way.
func download(checksum: String) -> void:
	if checksum == _checksum:
		return
	cancel()
	_checksum = checksum
	var number := _number
	var level := await _download_once(checksum)
	for pause: float in _PAUSES:
		if level.error and number == _number:
			await get_tree().create_timer(pause * randf_range(0.5, 1.0), true, false, true).timeout
		if level.error and number == _number:
			level = await _download_once(checksum)
	if number == _number:
		cancel()
		downloaded.emit(level)


## Gives up the download that is under way, if any. It emits nothing.
func cancel() -> void:
	_checksum = ""
	_number += 1


func is_downloading() -> bool:
	return not _checksum.is_empty()


func _download_once(checksum: String) -> WaystoneLevel:
	var reply := await _portal.level(checksum)
	var level := _parse(reply.bytes, checksum)
	if not reply.ok:
		level.error = reply.message
	elif not level.error:
		_store(checksum, reply.bytes)
	return level


func _parse(bytes: PackedByteArray, checksum: String) -> WaystoneLevel:
	var level := WaystoneLevel.parse(bytes)
	if not level.error and level.checksum != checksum:
		level.error = "The level file is not the server's."
	return level


# A write that fails costs only another download, since each read checks the file.
func _store(checksum: String, bytes: PackedByteArray) -> void:
	if DirAccess.make_dir_recursive_absolute(CACHE) != OK:
		return
	_trim_cache(_CACHE_BYTES - bytes.size())
	var file := FileAccess.open(_cache_path(checksum), FileAccess.WRITE)
	if file:
		file.store_buffer(bytes)


func _trim_cache(room: int) -> void:
	var paths := Array(DirAccess.get_files_at(CACHE)).map(func(file: String) -> String: return CACHE.path_join(file))
	paths.sort_custom(func(a: String, b: String) -> bool:
		return FileAccess.get_modified_time(a) > FileAccess.get_modified_time(b))
	for path: String in paths:
		var file := FileAccess.open(path, FileAccess.READ)
		room -= file.get_length() if file else 0
		file = null # Windows cannot delete an open file
		if room < 0:
			DirAccess.remove_absolute(path)


func _cache_path(checksum: String) -> String:
	return CACHE.path_join(checksum.validate_filename() + ".level")
