extends Node
## Records each snapshot's correction as a row of CSV, and watches for snaps.

const _COLUMNS := "scenario,time_s,x,y,z,airborne,correction_cm,offset_cm,round_trip_ms,loss_percent,snaps"
# A frame that moves the view further than sprinting, or the push under way, would,
# by this many metres, is a snap. The test is on what is drawn, so it does not trust
# the easing.
const _SNAP_METRES := 0.05

## The name for the rows. Nothing is recorded while it is empty.
var scenario := "":
	set(value):
		if not scenario:
			_drawn = Waystone.player.position # entering the world is not a snap
		scenario = value

var _csv: FileAccess
var _start := Time.get_ticks_usec()
var _corrections := {} # centimetres, by scenario
var _snaps := {} # by scenario
var _snaps_since_row := 0
var _drawn := Vector3.ZERO
# The client reads the clock a moment before we do, so a move is held to the time
# of two frames.
var _frame_times: Array[int] = [0, 0]
# Of any push, in those frames.
var _speeds: Array[float] = [0.0, 0.0]


func _init(csv: FileAccess) -> void:
	_csv = csv
	_csv.store_line(_COLUMNS)
	Waystone.player.reconciled.connect(_on_reconciled)


func _process(_delta: float) -> void:
	var now := Time.get_ticks_usec()
	var player := Waystone.player
	_speeds.pop_front()
	_speeds.append(Vector2(player.velocity.x, player.velocity.z).length() if player.pushed else 0.0)
	var speed := maxf(player.profile.sprint_speed if player.profile else 0.0, _speeds.max())
	var allowed: float = speed * (now - _frame_times.pop_front()) / 1e6 + _SNAP_METRES
	_frame_times.append(now)
	var move := player.position - _drawn
	_drawn = player.position
	# A fall can be a few times as fast as a sprint.
	if scenario and (Vector2(move.x, move.z).length() > allowed or absf(move.y) > 3.0 * allowed):
		_snaps[scenario] = _snaps.get(scenario, 0) + 1
		_snaps_since_row += 1


## The "snapshots", "p99" and "largest" correction in centimetres, and "snaps" of
## some scenarios together.
func summarise(scenarios: Array[String]) -> Dictionary:
	var corrections := []
	var snaps := 0
	for each: String in scenarios:
		corrections.append_array(_corrections.get(each, []))
		snaps += _snaps.get(each, 0)
	corrections.sort()
	return {
		"snapshots": corrections.size(),
		"p99": corrections[ceili(corrections.size() * 0.99) - 1] if corrections else NAN,
		"largest": corrections[-1] if corrections else NAN,
		"snaps": snaps,
	}


func _on_reconciled(error: float) -> void:
	if not scenario:
		return
	var player := Waystone.player
	_corrections.get_or_add(scenario, []).append(error * 100.0)
	_csv.store_line("%s,%.3f,%.3f,%.3f,%.3f,%d,%.3f,%.3f,%.1f,%.1f,%d" % [
		scenario, (Time.get_ticks_usec() - _start) / 1e6,
		player.position.x, player.position.y, player.position.z, int(player.airborne),
		error * 100.0, player.offset.length() * 100.0,
		Waystone.round_trip * 1000.0, Waystone.loss * 100.0, _snaps_since_row,
	])
	_snaps_since_row = 0
