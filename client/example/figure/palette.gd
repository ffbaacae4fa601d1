extends RefCounted
## Turns a character's look, which is only a number to the server, into colours, and
## puts colours on a model.

const _PAINT := preload("figure.gdshader")
# The lists' lengths share no factor, so the next look changes all three.
const _TUNICS: Array[String] = ["3569b0", "b8433a", "3f8f5c", "d79b2e", "7a4fa8", "2b9aa3", "d9d2c0"]
const _SKINS: Array[String] = ["d6a67e", "a06a46", "dbb596", "6f452c"]
const _HAIRS: Array[String] = ["4d301c", "1d1a1c", "d9b25c", "2e211b", "a8482a"]

## The number of looks after which these colours and a person's six styles of hair repeat.
const LOOKS := 420

# By their colours, so that figures share them.
static var _materials := {}


## The colour of each dye.
static func of(look: int) -> Dictionary:
	return {
		"tint": Color(_TUNICS[posmod(look, _TUNICS.size())]),
		"skin": Color(_SKINS[posmod(look, _SKINS.size())]),
		"hair": Color(_HAIRS[posmod(look, _HAIRS.size())]),
	}


## Colours the meshes under [param model]. A material named after one of [param dyes] takes
## that colour, and one named Paint, as the example's models have, takes them all.
static func dye(model: Node, dyes: Dictionary) -> void:
	for part: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		for surface: int in part.mesh.get_surface_count():
			var original := part.mesh.surface_get_material(surface) as BaseMaterial3D
			if original:
				part.set_surface_override_material(surface, _dyed(original, dyes))


# Null for one that takes no dye.
static func _dyed(original: BaseMaterial3D, dyes: Dictionary) -> Material:
	var label := original.resource_name.to_lower()
	if label != "paint" and not dyes.has(label):
		return null
	var key := [dyes.get("skin"), dyes.get("hair"), dyes.get("tint")] if label == "paint" else [original, dyes[label]]
	if _materials.has(key):
		return _materials[key]
	if label == "paint":
		_materials[key] = ShaderMaterial.new()
		_materials[key].shader = _PAINT
		for uniform: String in ["skin", "hair", "tint"]:
			_materials[key].set_shader_parameter(uniform, dyes.get(uniform))
	else:
		_materials[key] = original.duplicate()
		_materials[key].albedo_color = dyes[label]
	return _materials[key]
