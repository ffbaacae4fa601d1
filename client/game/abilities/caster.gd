extends Node3D
## The player's own abilities. Each starts at once, and is taken back if the server
## refuses it. Other scenes find this node in the group "caster".

## The list of what the player knows has changed.
signal known_changed
signal cast_started(id: String)
## An ability has gone off, as far as the client can tell.
signal used(id: String)
## The server has refused an ability or ended its cast, or the client knows that it would.
signal failed(id: String, message: String)

const Abilities := preload("../rpc/abilities.gd")
const Aim := preload("aim.gd")
const Attributes := preload("../rpc/attributes.gd")
const Game := preload("res://example/game.gd")

# How long the server takes a dash to be.
const _DASH_SECONDS := 0.25

## Ids, in the order of the bar.
var known := PackedStringArray()
## The id of the ability that is being cast, or "".
var casting := ""

var _cast_ends := 0.0
var _cast_aim: Aim
var _cast_action := 0
var _ready_at := {} # by id, as the rest
var _last_uses := {}
var _resources := {}

@onready var _game := Game.of(self)


## What is needed to take an ability back.
class Use:
	var action := 0
	var at := 0.0
	var was_ready_at := 0.0
	var shot: Node


func _ready() -> void:
	Waystone.group(Abilities).on_known.connect(_on_known)
	Waystone.group(Abilities).on_stopped.connect(_on_stopped)
	Waystone.group(Attributes).on_changed.connect(func(values: Dictionary, _maxima: Dictionary) -> void: _resources.merge(values, true))
	Waystone.action_refused.connect(_on_refused)
	Waystone.zone_entered.connect(_forget.unbind(1))
	Waystone.disconnected.connect(_on_known.bind(PackedStringArray(), PackedInt64Array()).unbind(2))


func _process(_delta: float) -> void:
	if casting and _now() >= _cast_ends:
		_finish_cast()


## An ability's keys in the content.
static func describe(id: String) -> Dictionary:
	return Waystone.content["abilities"][id]


## The seconds until an ability is ready.
func wait(id: String) -> float:
	return maxf(_ready_at.get(id, 0.0) - _now(), 0.0)


## The seconds that the cast has left.
func cast_left() -> float:
	return maxf(_cast_ends - _now(), 0.0) if casting else 0.0


## The id of a resource of which there is too little for an ability, or "".
func lacks(id: String) -> String:
	var cost: Dictionary = describe(id)["cost"]
	for resource: String in cost:
		if _resources.get(resource, 0.0) < cost[resource]:
			return resource
	return ""


## Uses an ability with the aim of this frame, or begins its cast. Returns whether it did.
func use(id: String) -> bool:
	if casting or wait(id) > 0.0:
		return false
	var ability := describe(id)
	var aim := Aim.new(_game, ability)
	var problem := "Not enough %s." % Waystone.content["attributes"][lacks(id)]["name"] if lacks(id) else aim.problem
	if problem:
		failed.emit(id, problem)
		return false
	var is_instant: bool = ability["cast"] == 0.0
	var action := _send("ability", id, aim, is_instant)
	if action and is_instant:
		_go_off(id, aim, action)
	elif action:
		casting = id
		_cast_ends = _now() + ability["cast"]
		_cast_aim = aim
		_cast_action = action
		cast_started.emit(id)
	return action != 0


func _send(action: String, id: String, aim: Aim, goes_off: bool) -> int:
	var push := aim.dash / _DASH_SECONDS
	var dash := func(state: RefCounted) -> void: state.start_push(push.x, 0.0, push.z, _DASH_SECONDS)
	return Waystone.act(action, aim.way, aim.target, id.to_utf8_buffer(), dash if goes_off and push else Callable())


func _finish_cast() -> void:
	var id := casting
	casting = ""
	if describe(id)["aim"] in ["cone", "projectile"]:
		_cast_aim = Aim.new(_game, describe(id))
		_send("release", id, _cast_aim, true)
	_go_off(id, _cast_aim, _cast_action)


func _go_off(id: String, aim: Aim, action: int) -> void:
	var record := Use.new()
	record.action = action
	record.at = _now()
	record.was_ready_at = _ready_at.get(id, 0.0)
	record.shot = %Displays.show_own(describe(id), aim)
	_last_uses[id] = record
	_ready_at[id] = _now() + describe(id)["cooldown"]
	used.emit(id)


func _take_back(id: String, message: String) -> void:
	if casting == id:
		casting = ""
	elif _last_uses.has(id):
		var record: Use = _last_uses[id]
		_ready_at[id] = record.was_ready_at
		if is_instance_valid(record.shot):
			record.shot.queue_free()
	_last_uses.erase(id)
	failed.emit(id, message)


func _on_refused(action: int, message: String) -> void:
	if casting and action == _cast_action:
		_take_back(casting, message)
	for id: String in _last_uses.keys():
		if _last_uses[id].action == action:
			_take_back(id, message)


func _on_stopped(id: String, message: String) -> void:
	_take_back(id, message)


func _on_known(ids: PackedStringArray, waits: PackedInt64Array) -> void:
	for i: int in ids.size():
		# The server had not heard of a use that is younger than the way there and back.
		if not _last_uses.has(ids[i]) or _now() - _last_uses[ids[i]].at > Waystone.round_trip:
			_ready_at[ids[i]] = _now() + waits[i] / 1000.0
	if ids != known:
		known = ids
		known_changed.emit()


func _forget() -> void:
	casting = ""
	_last_uses.clear()


static func _now() -> float:
	return Time.get_ticks_msec() / 1000.0
