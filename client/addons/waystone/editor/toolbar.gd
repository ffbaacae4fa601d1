@tool
extends HBoxContainer
## The Bake button and its neighbours, over the 3D or the 2D view.

var bake := Button.new()
var overlay := Button.new()
var status := Button.new()


func _init() -> void:
	bake.text = "Bake Level"
	bake.tooltip_text = "Save the scene, and bake it into a Waystone level file."
	overlay.toggle_mode = true
	overlay.tooltip_text = "Show the baked collision in orange, and the navigation mesh in blue."
	for button: Button in [bake, overlay, status]:
		button.theme_type_variation = &"FlatButton"
		button.focus_mode = FOCUS_NONE
		add_child(button)


func _ready() -> void:
	bake.icon = get_theme_icon("Bake", "EditorIcons")
	overlay.icon = get_theme_icon("GuiVisibilityVisible", "EditorIcons")


## [param icon] names one of the editor's icons. An empty [param text] hides the status.
func show_status(text: String, icon: String) -> void:
	status.visible = not text.is_empty()
	status.text = text
	status.icon = get_theme_icon(icon, "EditorIcons") if icon else null
