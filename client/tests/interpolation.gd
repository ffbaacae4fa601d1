extends SceneTree
## Shows an entity poses on a made-up clock, and prints as JSON how evenly it moved.

const Entity := preload("res://addons/waystone/entity.gd")
const View := preload("res://addons/waystone/snapshot.gd")

const METRES_A_TICK := 0.25
const FRAMES_A_TICK := 3
const FRAME := 0.05 / FRAMES_A_TICK
const WALK_TICKS := 200
# The delay has found its level by this tick.
const SETTLED := 40


func _initialize() -> void:
	print(JSON.stringify({
		"near": _watch(func(_tick: int) -> bool: return true),
		"lossy": _watch(func(tick: int) -> bool: return tick % 7 != 3),
		"far": _watch(func(tick: int) -> bool: return tick % 4 == 0),
	}))
	quit()


# The entity walks along X and then stands. arrives says which ticks bring a pose.
func _watch(arrives: Callable) -> Dictionary:
	var seen := View.WaystoneEntityState.new()
	var entity := Entity.new(seen)
	var speeds: Array[float] = []
	var behind := 0.0
	for tick: int in range(1, WALK_TICKS + 20):
		if tick <= WALK_TICKS and arrives.call(tick):
			seen.tick = tick
			seen.position.x = tick * METRES_A_TICK
			entity._note_pose()
		for frame: int in FRAMES_A_TICK:
			var clock := tick + float(frame) / FRAMES_A_TICK
			var before := entity.position.x
			entity._interpolate(clock, FRAME)
			if tick > SETTLED and tick < WALK_TICKS:
				speeds.append((entity.position.x - before) / FRAME)
				behind = maxf(behind, (clock - entity.position.x / METRES_A_TICK) * 0.05)
	var error := entity.position.distance_to(seen.position)
	entity.free()
	return {"slowest": speeds.min(), "fastest": speeds.max(), "behind": behind, "error": error}
