extends Node3D
## Turns the snapshots of one zone into [WaystoneEntity] children, and moves them.

signal entity_entered(entity: WaystoneEntity)
signal entity_changed(entity: WaystoneEntity, kind: int)
signal entity_left(entity: WaystoneEntity)

const WaystoneAction := preload("res://addons/waystone/action.gd")
const WaystoneComponents := preload("res://addons/waystone/components.gd")
const WaystoneEntity := preload("res://addons/waystone/entity.gd")
const WaystoneMovement := preload("res://addons/waystone/movement.gd")
const WaystonePlayer := preload("res://addons/waystone/player.gd")
const WaystoneView := preload("res://addons/waystone/snapshot.gd")

# The clock is set outright when it is wrong by more ticks than this.
const _CLOCK_RESET := 10.0
# The share of the clock's error that is made up in a second.
const _CLOCK_PULL := 2.0
const _LOSS_WINDOW := 100
const _MAX_CHAIN := 8
# The server gives up on a hand-over after this long.
const _HAND_OVER_MSEC := 6000

## Each [WaystoneEntity] by its id.
var entities := {}
var own: WaystoneEntity
## The share of the last five seconds' snapshots that were lost or came too late.
var loss: float:
	get:
		return 1.0 - float(_ticks.size()) / (_ticks[-1] - _ticks[0] + 1) if _ticks else 0.0

var _player: WaystonePlayer
var _view: WaystoneView
var _components := WaystoneComponents.new()
var _has_reconnected := false
var _handing_over_until := 0
var _attached := {} # the entities that the server says have a parent, as keys
var _clock := 0.0
var _clock_error := 0.0
var _ticks: Array[int] = []


func _init(player: WaystonePlayer) -> void:
	_player = player


## Starts on the snapshots of a new epoch.
func begin(epoch: int, is_same_zone := false) -> void:
	for entity: WaystoneEntity in entities.values():
		entity._may_return = _has_reconnected and is_same_zone
	clear()
	_view = WaystoneView.new(epoch)
	_view.entered.connect(_on_entered)
	_view.moved.connect(_on_moved)
	_view.changed.connect(_on_changed)
	_view.left.connect(_on_left)


## Is for a new connection. It ignores snapshots until the next [method begin], and
## leaves all as it stands.
func reconnect(components: WaystoneComponents) -> void:
	_view = null
	_components = components
	_has_reconnected = true


## Notes that the players who leave from now on may only be ahead on the way to another node.
func expect_hand_over() -> void:
	_handing_over_until = Time.get_ticks_msec() + _HAND_OVER_MSEC


func clear() -> void:
	_view = null
	_handing_over_until = 0
	_has_reconnected = false
	_ticks.clear()
	for id: int in entities.keys():
		_remove(id)


func apply(snapshot: PackedByteArray) -> void:
	var view := _view
	# A handler of our signals may leave the world, which takes the view away.
	if not view or not view.apply(snapshot) or view != _view:
		return
	_clock_error = view.tick - _clock
	if _ticks.is_empty() or absf(_clock_error) > _CLOCK_RESET:
		_clock = view.tick
		_clock_error = 0.0
	_ticks.append(view.tick)
	while _ticks[0] <= view.tick - _LOSS_WINDOW:
		_ticks.pop_front()
	_player._reconcile(view)


## Moves everything on by a frame. Returns an input to send, or nothing.
func advance(delta: float) -> PackedByteArray:
	if not _view:
		return PackedByteArray()
	# Running a little fast or slow hides the jitter that a jump would show.
	var pull := _clock_error * minf(_CLOCK_PULL * delta, 1.0)
	_clock_error -= pull
	_clock += delta / WaystoneMovement.STEP + pull
	for entity: WaystoneEntity in entities.values():
		if entity.is_projectile:
			entity._fly(_clock - WaystoneEntity.NEAR_DELAY)
		elif not entity.is_own:
			entity._interpolate(_clock, delta)
		entity._update_2d()

	var input := _player._advance(delta, _view)
	if own:
		own.position = _player.position
		own.rotation.y = _player.yaw
		own.velocity = _player.velocity
		own.airborne = _player.airborne
		own._update_2d()
	for entity: WaystoneEntity in _attached:
		_follow(entity, _MAX_CHAIN)
	return input


## Has the player take an action, as of this frame. Returns its id, or 0.
func act(action: WaystoneAction) -> int:
	if not _view or not _player.profile:
		return 0
	var eyes := _player.position + Vector3.UP * _player.profile.body_height / 2.0
	action.note_view(_view.epoch, _view.tick, _clock, entities.values(), eyes)
	return action.id if _player._act(action) else 0


# Draws an attached entity on its parent as that is drawn, which for the player's own is
# ahead of the server. With the parent out of sight, it goes by its own poses. A lost
# snapshot can leave a circle for a moment, which [param chain] ends.
func _follow(entity: WaystoneEntity, chain: int) -> void:
	var parent := entity.attached_to
	if not parent or chain == 0:
		return
	_follow(parent, chain - 1)
	entity._follow(parent)
	if entity.is_own:
		_player._carry(entity.position)
	entity._update_2d()


func _note_attachment(entity: WaystoneEntity) -> void:
	if entity.component(WaystoneEntity._KIND_ATTACHMENT):
		_attached[entity] = true
	else:
		_attached.erase(entity)


func _on_entered(state: WaystoneView.WaystoneEntityState) -> void:
	if not _view:
		return
	var entity := WaystoneEntity.new(state)
	entity._pixels_per_metre = _player.pixels_per_metre
	entity._components = _components
	entity._others = entities
	_note_attachment(entity)
	entity.is_own = state.id == _view.own_id
	if entity.is_own:
		own = entity
	entities[state.id] = entity
	add_child(entity)
	entity_entered.emit(entity)


func _on_moved(state: WaystoneView.WaystoneEntityState) -> void:
	if entities.has(state.id):
		entities[state.id]._note_pose()


func _on_changed(state: WaystoneView.WaystoneEntityState, kind: int) -> void:
	var entity: WaystoneEntity = entities.get(state.id)
	if entity:
		_note_attachment(entity)
		entity._note_change(kind)
		entity_changed.emit(entity, kind)


func _on_left(state: WaystoneView.WaystoneEntityState) -> void:
	var entity: WaystoneEntity = entities.get(state.id)
	if entity:
		entity._may_return = entity.is_player and Time.get_ticks_msec() < _handing_over_until
	_remove(state.id)


func _remove(id: int) -> void:
	var entity: WaystoneEntity = entities.get(id)
	if not entity:
		return
	entities.erase(id)
	_attached.erase(entity)
	if entity == own:
		own = null
	entity_left.emit(entity)
	entity.queue_free()
