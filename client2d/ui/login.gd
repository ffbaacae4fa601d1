extends CenterContainer
## Logs in, and plays the account's first character. A new account names one first.

var _is_busy := false


func _ready() -> void:
	%Username.grab_focus()
	Waystone.queued.connect(func(place: int) -> void: complain("You are number %d in the queue." % place))
	%Server.text = Waystone.portal.url
	if not await Waystone.play_from_page():
		Waystone.play_from_editor()


func complain(message: String) -> void:
	%Message.text = message


func _submit(is_new := false) -> void:
	if _is_busy:
		return
	_is_busy = true
	complain("")
	var reply := await _log_in(is_new)
	if reply.ok:
		reply = await _find_character()
	_is_busy = false
	if not reply.ok:
		complain(reply.message)
		if reply.code == "totp_required":
			_ask_for(%Code)
	elif reply.data.has("id"):
		Waystone.play(reply.data["id"])
	else:
		complain("Name your character, and log in.")
		_ask_for(%Character)


func _log_in(is_new: bool) -> Waystone.Portal.Reply:
	Waystone.portal.url = %Server.text
	if is_new:
		var reply := await Waystone.portal.register(%Username.text, %Password.text)
		if not reply.ok:
			return reply
	return await Waystone.portal.log_in(%Username.text, %Password.text, %Code.text)


# The reply's data is the character, if there is one.
func _find_character() -> Waystone.Portal.Reply:
	var reply := await Waystone.portal.characters()
	if reply.ok and reply.data["items"]:
		reply.data = reply.data["items"][0]
	elif reply.ok and %Character.text:
		reply = await Waystone.portal.create_character(%Character.text, "", randi() % 1000)
	return reply


func _ask_for(field: LineEdit) -> void:
	field.show()
	field.grab_focus()
