extends Node
## The autoload Models. It lets the game run in a clone that the editor has not opened, whose
## models are not imported yet. An export has them imported, and needs no glTF module.

var _loader: ResourceFormatLoader


# Not _ready(), which comes after the main scene has been loaded.
func _init() -> void:
	if ClassDB.class_exists(&"GLTFDocument"):
		_loader = load("res://example/figure/gltf_loader.gd").new()
		ResourceLoader.add_resource_format_loader(_loader, true)


func _exit_tree() -> void:
	if _loader:
		ResourceLoader.remove_resource_format_loader(_loader)
