extends VBoxContainer
## The choices that the server's plugins offer for a new character, such as its class.

signal changed

const Outfit := preload("../figure/outfit.gd")

const _SWATCH_PIXELS := 16

## Has the unique nodes Name, Options and Description.
@export var row_scene: PackedScene

## The id of the chosen option, by the choice's. An optional choice may be missing.
var chosen := {}

var _offered := []


## [param choices] are the items of Waystone.portal.choices().
func offer(choices: Array) -> void:
	_offered = choices
	for choice: Dictionary in choices:
		_add_row(choice)


## Shows a character's [param options] on a figure, as game/appearance does in the world.
func apply(options: Dictionary, outfit: Outfit) -> void:
	var dyes := {}
	for choice: Dictionary in _offered:
		for option: Dictionary in choice["options"]:
			if option["id"] == options.get(choice["id"], "") and option["color"]:
				dyes[choice["id"]] = Color(option["color"])
	outfit.dyes = dyes
	outfit.hair_style = options.get("hair_style", "")


func _add_row(choice: Dictionary) -> void:
	var row := row_scene.instantiate()
	add_child(row)
	row.get_node(^"%Name").text = choice["name"]
	var options: Array = choice["options"] if choice.get("default") else [{"id": "", "name": "Any"}] + choice["options"]
	var button: OptionButton = row.get_node(^"%Options")
	for option: Dictionary in options:
		button.add_item(option["name"])
		if option.get("color"):
			button.set_item_icon(button.item_count - 1, _swatch(Color(option["color"])))
		if option["id"] == choice.get("default", ""):
			button.select(button.item_count - 1)
			_choose(row, choice["id"], option)
	button.item_selected.connect(func(index: int) -> void:
		_choose(row, choice["id"], options[index])
		changed.emit()
	)


func _choose(row: Node, choice: String, option: Dictionary) -> void:
	chosen[choice] = option["id"]
	if not option["id"]:
		chosen.erase(choice)
	var description: Label = row.get_node(^"%Description")
	description.text = option.get("description", "")
	description.visible = description.text != ""


static func _swatch(colour: Color) -> Texture2D:
	var image := Image.create_empty(_SWATCH_PIXELS, _SWATCH_PIXELS, false, Image.FORMAT_RGB8)
	image.fill(colour)
	return ImageTexture.create_from_image(image)
