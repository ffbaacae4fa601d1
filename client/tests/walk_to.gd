extends SceneTree
## Follows the addon's routes with its step, and prints where each ends, or null if
## there is none.

const Controls := preload("res://addons/waystone/movement_input.gd")
const Level := preload("res://addons/waystone/level.gd")
const Movement := preload("res://addons/waystone/movement.gd")
const Route := preload("res://addons/waystone/navigation/route.gd")
const Rules := preload("res://addons/waystone/movement_rules.gd")
const State := preload("res://addons/waystone/movement_state.gd")
const Terrain := preload("res://addons/waystone/terrain.gd")


func _init() -> void:
	var given: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var ground: RefCounted = Level.parse(Marshalls.base64_to_raw(given["level"])) as RefCounted if given["level"] else Terrain.new(given["terrain"])
	var route := Route.new(ground)
	var movement := Movement.new(ground)
	var ends := []
	for walk: Dictionary in given["walks"]:
		var body := State.new()
		body.decode(Marshalls.base64_to_raw(walk["From"]), Rules.new(given["movement"]).profiles)
		if ground is Level:
			ground.open_doors.fill(0)
			for door: int in ground.doors.size() if walk["Open"] else 0:
				ground.open_doors[door >> 3] |= 1 << (door & 7)
		var is_planned := route.plan(body.position(), Vector3(walk["To"]["X"], walk["To"]["Y"], walk["To"]["Z"]), body.profile)
		while route.is_active():
			var way := route.steer(body, true)
			movement.advance(body, Controls.new(Vector3(way.x, 0.0, way.y), 0.0, Controls.WaystoneButton.SPRINT))
		var end: Variant = {"X": body.x, "Y": body.y, "Z": body.z}
		ends.append(end if is_planned else null)
	print(JSON.stringify(ends))
	quit()
