extends PanelContainer
## A window with a title and a close button. It starts hidden.

## The player has closed it, with the button or with Esc.
signal closed

const Style := preload("res://example/ui/style.gd")

var title: Label
var body := VBoxContainer.new()

var _is_dismissed := false


func _init(width := 0.0) -> void:
	hide()
	custom_minimum_size.x = maxf(custom_minimum_size.x, width) # a scene may have set it
	size_flags_vertical = SIZE_SHRINK_CENTER
	add_child(body)
	var top := Style.row(body)
	title = Style.label(top, "", 20, Style.ACCENT)
	title.size_flags_horizontal = SIZE_EXPAND_FILL
	title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	Style.button(top, "Close", hide).size_flags_horizontal = SIZE_SHRINK_END
	hidden.connect(_on_hidden)


## Hides the window without saying that the player closed it.
func dismiss() -> void:
	_is_dismissed = true
	hide()
	_is_dismissed = false


static func clear(parent: Node) -> void:
	for child: Node in parent.get_children():
		parent.remove_child(child)
		child.queue_free()


func _on_hidden() -> void:
	if not visible and not _is_dismissed:
		closed.emit()
