extends "screen.gd"
## Logs in with a password, as a guest or through a browser; makes an account or claims
## a guest's; or takes a pasted play reply.

signal logged_in
signal guest_entered(character: Dictionary)
signal pasted(play_reply: Dictionary)

# What Enter repeats, once the code or the invitation that it lacked is typed.
var _again := log_in

@onready var server: LineEdit = %Server
@onready var username: LineEdit = %Username
@onready var password: LineEdit = %Password
@onready var code: LineEdit = %Code
@onready var invitation: LineEdit = %Invitation
@onready var browser_code: LineEdit = %BrowserCode
@onready var play_reply: LineEdit = %PlayReply


func _ready() -> void:
	server.text = Settings.server
	username.text = Settings.username
	%Claim.visible = Waystone.portal.has_guest()
	Waystone.portal.browser_code_wanted.connect(_ask_browser_code)
	focus_first()


func _exit_tree() -> void:
	_cancel_browser()


func focus_first() -> void:
	if Settings.uses_gamepad or Input.get_connected_joypads():
		%Guest.grab_focus()
	else:
		(password if username.text else username).grab_focus()


func log_in() -> void:
	if await _try(log_in, Waystone.portal.log_in.bind(username.text, password.text, code.text)):
		logged_in.emit()


func register() -> void:
	if await _try(register, Waystone.portal.register.bind(username.text, password.text, "", invitation.text)):
		log_in()


func play_as_guest() -> void:
	if await _try(play_as_guest, Waystone.portal.log_in_as_guest.bind(code.text, invitation.text)):
		%Claim.show()
		var reply := await ask(Waystone.portal.default_character)
		if reply and reply.ok:
			guest_entered.emit(reply.data)


## Gives the saved guest the username and the password that are typed.
func claim() -> void:
	if not username.text or not password.text:
		_offer_claims()
	elif await _try(claim, Waystone.portal.log_in_as_guest.bind(code.text)):
		if await _try(claim, Waystone.portal.claim.bind(username.text, password.text)):
			logged_in.emit()


func claim_with(provider: String) -> void:
	if await _try(claim_with.bind(provider), Waystone.portal.log_in_as_guest.bind(code.text)):
		_use_browser(Waystone.portal.link_with_browser.bind(provider))


func log_in_with_browser() -> void:
	_use_browser(Waystone.portal.log_in_with_browser)


func join() -> void:
	_remember()
	var json := JSON.new()
	if json.parse(play_reply.text) == OK and json.data is Dictionary:
		pasted.emit(json.data)
	else:
		complain("That is not a play reply. Copy all of it, braces included, from your character's page on the portal.")


# Makes a call of the portal for an action, shows any field that it lacked, and
# returns whether it succeeded.
func _try(action: Callable, portal_call: Callable) -> bool:
	_remember()
	_again = action
	var reply := await ask(portal_call)
	var lacking: LineEdit = {"totp_required": code, "invitation_required": invitation}.get(reply.code if reply else "")
	if lacking:
		lacking.get_parent().show()
		lacking.grab_focus()
	return reply != null and reply.ok


func _try_again() -> void:
	_again.call()


func _offer_claims() -> void:
	_remember()
	var reply := await ask(Waystone.portal.login_options)
	if not reply or not reply.ok:
		return
	for child: Node in %Providers.get_children():
		child.queue_free()
	for provider: Dictionary in reply.data["providers"]:
		if provider["browser"]:
			var button := Button.new()
			button.text = "Or claim it with %s" % provider["name"]
			button.pressed.connect(claim_with.bind(provider["id"]))
			%Providers.add_child(button)
			%Providers.show()
	%ClaimHint.show()
	username.grab_focus()


func _use_browser(portal_call: Callable) -> void:
	if _is_busy:
		return
	browser_code.get_parent().hide()
	%Waiting.show()
	var is_done := await _try(log_in, portal_call)
	%Waiting.hide()
	if is_done:
		logged_in.emit()


func _ask_browser_code(why: String) -> void:
	complain(why)
	browser_code.get_parent().show()
	browser_code.grab_focus()


func _on_browser_code_submitted(text: String) -> void:
	Waystone.portal.enter_browser_code(text)


func _cancel_browser() -> void:
	Waystone.portal.cancel_browser()


func _remember() -> void:
	complain("")
	Settings.change("server", server.text)
	Settings.change("username", username.text)
