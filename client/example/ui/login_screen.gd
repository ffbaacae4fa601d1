extends "screen.gd"
## Logs in with a password, makes an account, or takes a pasted play reply.

signal logged_in
signal pasted(play_reply: Dictionary)

const Settings := preload("../settings.gd")

var server: LineEdit
var username: LineEdit
var password: LineEdit
var code: LineEdit
var play_reply: LineEdit

var _settings: Settings


func _init(settings: Settings) -> void:
	super("Waystone", "Log in, or make an account on this server.")
	_settings = settings
	server = Style.field(body, "Server", log_in)
	server.text = settings.server
	username = Style.field(body, "Username", log_in)
	username.text = settings.username
	password = Style.field(body, "Password", log_in)
	password.secret = true
	code = Style.field(body, "Code from your authenticator, or a recovery code", log_in)
	code.get_parent().hide()
	var buttons := Style.row(body)
	Style.button(buttons, "Log in", log_in, true)
	Style.button(buttons, "Create account", register)
	body.add_child(HSeparator.new())
	play_reply = Style.field(body, "Or paste the play reply from the portal", join)
	play_reply.placeholder_text = '{"token": "...", "host": "...", "port": 7777}'
	Style.button(body, "Join with the play reply", join)


func _ready() -> void:
	(password if username.text else username).grab_focus()


func log_in() -> void:
	_remember()
	var reply := await ask(Waystone.portal.log_in.bind(username.text, password.text, code.text))
	if reply and reply.ok:
		logged_in.emit()
	elif reply and reply.code == "totp_required":
		code.get_parent().show()
		code.grab_focus()


func register() -> void:
	_remember()
	var reply := await ask(Waystone.portal.register.bind(username.text, password.text))
	if reply and reply.ok:
		log_in()


func join() -> void:
	_remember()
	var json := JSON.new()
	if json.parse(play_reply.text) == OK and json.data is Dictionary:
		pasted.emit(json.data)
	else:
		complain("That is not a play reply. Copy all of it, braces included, from your character's page on the portal.")


func _remember() -> void:
	complain("")
	_settings.change("server", server.text)
	_settings.change("username", username.text)
