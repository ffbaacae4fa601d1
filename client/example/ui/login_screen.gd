extends "screen.gd"
## Logs in with a password, as a guest or through a browser; makes an account or claims
## a guest's; or takes a pasted play reply.

signal logged_in
signal guest_entered(character: Dictionary)
signal pasted(play_reply: Dictionary)

const Settings := preload("../settings.gd")

var server: LineEdit
var username: LineEdit
var password: LineEdit
var code: LineEdit
var invitation: LineEdit
var browser_code: LineEdit
var play_reply: LineEdit

var _settings: Settings
var _claim: Button
var _claim_with := VBoxContainer.new()
var _waiting := VBoxContainer.new()
# What Enter repeats, once the code or the invitation that it lacked is typed.
var _again := log_in


func _init(settings: Settings) -> void:
	super("Waystone", "Log in, or make an account on this server.")
	_settings = settings
	server = Style.field(body, "Server", log_in)
	server.text = settings.server
	username = Style.field(body, "Username", log_in)
	username.text = settings.username
	password = Style.field(body, "Password", log_in)
	password.secret = true
	code = Style.field(body, "Code from your authenticator, or a recovery code", _try_again)
	code.get_parent().hide()
	invitation = Style.field(body, "Invitation code", _try_again)
	invitation.get_parent().hide()
	var buttons := Style.row(body)
	Style.button(buttons, "Log in", log_in, true)
	Style.button(buttons, "Create account", register)
	body.add_child(HSeparator.new())
	play_reply = Style.field(body, "Or paste the play reply from the portal", join)
	play_reply.placeholder_text = '{"token": "...", "host": "...", "port": 7777}'
	Style.button(body, "Join with the play reply", join)
	_add_other_ways()


func _ready() -> void:
	(password if username.text else username).grab_focus()
	_claim.visible = Waystone.portal.has_guest()
	Waystone.portal.browser_code_wanted.connect(_ask_browser_code)


func _exit_tree() -> void:
	Waystone.portal.cancel_browser()


func log_in() -> void:
	if await _try(log_in, Waystone.portal.log_in.bind(username.text, password.text, code.text)):
		logged_in.emit()


func register() -> void:
	if await _try(register, Waystone.portal.register.bind(username.text, password.text, "", invitation.text)):
		log_in()


func play_as_guest() -> void:
	if await _try(play_as_guest, Waystone.portal.log_in_as_guest.bind(code.text, invitation.text)):
		_claim.show()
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


func _add_other_ways() -> void:
	var card := PanelContainer.new()
	card.custom_minimum_size.x = 320.0
	card.size_flags_vertical = SIZE_SHRINK_CENTER
	columns.add_child(card)
	var ways := VBoxContainer.new()
	card.add_child(ways)
	Style.paragraph(ways, "Try the game with nothing to type. Claim the guest later, and you keep everything.")
	Style.button(ways, "Play as a guest", play_as_guest, true)
	_claim = Style.button(ways, "Claim my guest", claim)
	ways.add_child(_claim_with)
	ways.add_child(HSeparator.new())
	Style.paragraph(ways, "Or use any login that the server's website offers.")
	Style.button(ways, "Log in with a browser", log_in_with_browser)
	ways.add_child(_waiting)
	_waiting.hide()
	Style.paragraph(_waiting, "Waiting for you to finish in the browser.", Style.ACCENT)
	browser_code = Style.field(_waiting, "The code that the browser shows", _send_browser_code)
	Style.button(_waiting, "Cancel", Waystone.portal.cancel_browser)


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
	for child: Node in _claim_with.get_children():
		child.queue_free()
	Style.paragraph(_claim_with, "Type a new username and password, and press that again.", Style.ACCENT)
	for provider: Dictionary in reply.data["providers"]:
		if provider["browser"]:
			Style.button(_claim_with, "Or claim it with %s" % provider["name"], claim_with.bind(provider["id"]))
	username.grab_focus()


func _use_browser(portal_call: Callable) -> void:
	if _is_busy:
		return
	browser_code.get_parent().hide()
	_waiting.show()
	var is_done := await _try(log_in, portal_call)
	_waiting.hide()
	if is_done:
		logged_in.emit()


func _ask_browser_code(why: String) -> void:
	complain(why)
	browser_code.get_parent().show()
	browser_code.grab_focus()


func _send_browser_code() -> void:
	Waystone.portal.enter_browser_code(browser_code.text)


func _remember() -> void:
	complain("")
	_settings.change("server", server.text)
	_settings.change("username", username.text)
