extends RefCounted
## Keeps a guest's credential in a file, one for each portal and slot.

const _SLOTS := 32
# Below the ports that systems give out by themselves.
const _FIRST_PORT := 20000
const _PORTS := 12000

var folder := "user://waystone/guests"
## Which of this device's guests to be. Unless it is set, an exported game has slot 0, and
## each instance that the editor runs takes the lowest that no other has.
var slot := -1

# Godot has no file locks. A bound port is a lock that even a crash lets go of.
var _lock := PacketPeerUDP.new()


func read(portal_url: String) -> String:
	var path := _path(portal_url)
	return FileAccess.get_file_as_string(path).strip_edges() if FileAccess.file_exists(path) else ""


## Returns whether the credential is saved. A crash leaves the old one or the new.
func write(portal_url: String, credential: String) -> bool:
	var path := _path(portal_url)
	DirAccess.make_dir_recursive_absolute(folder)
	var file := FileAccess.open(path + ".new", FileAccess.WRITE)
	if not file:
		return false
	file.store_string(credential)
	file.close()
	return FileAccess.get_file_as_string(path + ".new") == credential and DirAccess.rename_absolute(path + ".new", path) == OK


func erase(portal_url: String) -> void:
	DirAccess.remove_absolute(_path(portal_url))


func _path(portal_url: String) -> String:
	if slot < 0:
		slot = _take_slot()
	return "%s/%s-%d.txt" % [folder, portal_url.to_lower().sha256_text().left(16), slot]


func _take_slot() -> int:
	if OS.has_feature("editor"):
		var first := _FIRST_PORT + OS.get_user_data_dir().hash() % _PORTS
		for index: int in _SLOTS:
			if _lock.bind(first + index, "127.0.0.1", 1) == OK:
				return index
	return 0
