extends RefCounted
## Logs a game that the editor runs in to the dock's server, as that window's guest.

const WaystonePortal := preload("res://addons/waystone/portal.gd")

## The dock sets this to its server's portal, and the games that the editor runs inherit it.
const VARIABLE := "GODOT_WAYSTONE_PORTAL"

# The server may be reloading, since a run often follows a bake.
const _ATTEMPTS := 60
const _PAUSE := 0.5


## Returns the id of the guest's character, or "".
static func log_in(portal: WaystonePortal) -> String:
	if not OS.has_feature("editor") or not OS.get_environment(VARIABLE):
		return ""
	portal.url = OS.get_environment(VARIABLE)
	var reply := await _find_character(portal)
	for attempt: int in _ATTEMPTS:
		if not reply.is_transient():
			break
		await portal.get_tree().create_timer(_PAUSE).timeout
		reply = await _find_character(portal)
	if not reply.ok:
		push_warning("This window cannot enter as a guest. " + reply.message)
	return reply.data["id"] if reply.ok else ""


static func _find_character(portal: WaystonePortal) -> WaystonePortal.WaystoneReply:
	var reply := await portal.log_in_as_guest()
	if reply.ok:
		reply = await portal.default_character()
	if not reply.ok:
		return reply
	# The portal is up a moment before the game server is.
	var play := await portal.play(reply.data["id"])
	return reply if play.ok else play
