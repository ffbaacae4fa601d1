extends ScrollContainer
## The base of the screens, which inherit its scene: a card with a title, a body and
## a place for errors.

signal back
signal settings_wanted

var _is_busy := false

@onready var complaint: Label = %Complaint


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventJoypadButton and event.is_action_pressed(&"ui_cancel") and %Back.is_visible_in_tree():
		get_viewport().set_input_as_handled()
		back.emit()


## Gives the focus to the control that the player most likely wants.
func focus_first() -> void:
	%Back.grab_focus()


## Shows why something failed, or nothing for "".
func complain(message: String) -> void:
	complaint.text = message
	complaint.visible = not message.is_empty()


## Awaits a call of the portal, and shows its error if it fails. Returns null,
## without calling, while another is under way.
func ask(portal_call: Callable) -> Waystone.Portal.Reply:
	if _is_busy:
		return null
	_is_busy = true
	%Body.modulate.a = 0.6
	var reply: Waystone.Portal.Reply = await portal_call.call()
	%Body.modulate.a = 1.0
	_is_busy = false
	if not reply.ok:
		complain(reply.message)
	return reply


func _on_back_pressed() -> void:
	back.emit()


func _on_settings_pressed() -> void:
	settings_wanted.emit()
