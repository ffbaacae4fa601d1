extends Node3D
## What the player sees of one zone: turns snapshots into [Entity] children.

signal entity_entered(entity: Entity)
signal entity_changed(entity: Entity, kind: int)
signal entity_left(entity: Entity)

const Entity := preload("entity.gd")
const Movement := preload("movement.gd")
const Player := preload("player.gd")
const View := preload("snapshot.gd")

# The clock is set outright when it is wrong by more ticks than this.
const _CLOCK_RESET := 10.0
# The share of the clock's error that is made up in a second.
const _CLOCK_PULL := 2.0
const _LOSS_WINDOW := 100

## Each [Entity] by its id.
var entities := {}
var own: Entity
## The share of the last five seconds' snapshots that were lost or came too late.
var loss: float:
	get:
		return 1.0 - float(_ticks.size()) / (_ticks[-1] - _ticks[0] + 1) if _ticks else 0.0

var _player: Player
var _view: View
var _clock := 0.0
var _clock_error := 0.0
var _ticks: Array[int] = []


func _init(player: Player) -> void:
	_player = player


## Starts on the snapshots of a new epoch.
func begin(epoch: int) -> void:
	clear()
	_view = View.new(epoch)
	_view.entered.connect(_on_entered)
	_view.moved.connect(_on_moved)
	_view.changed.connect(_on_changed)
	_view.left.connect(_on_left)


## Ignores snapshots until the next [method begin], and leaves all as it stands.
func pause() -> void:
	_view = null


func clear() -> void:
	pause()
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
	_clock += delta / Movement.STEP + pull
	for entity: Entity in entities.values():
		if not entity.is_own:
			entity._interpolate(_clock, delta)

	var input := _player._advance(delta, _view)
	if own:
		own.position = _player.position
		own.rotation.y = _player.yaw
		own.velocity = _player.velocity
		own.airborne = _player.airborne
	return input


func _on_entered(seen: View.Seen) -> void:
	if not _view:
		return
	var entity := Entity.new(seen)
	entity.is_own = seen.id == _view.own_id
	if entity.is_own:
		own = entity
	entities[seen.id] = entity
	add_child(entity)
	entity_entered.emit(entity)


func _on_moved(seen: View.Seen) -> void:
	if entities.has(seen.id):
		entities[seen.id]._note_pose()


func _on_changed(seen: View.Seen, kind: int) -> void:
	if entities.has(seen.id):
		entity_changed.emit(entities[seen.id], kind)


func _on_left(seen: View.Seen) -> void:
	_remove(seen.id)


func _remove(id: int) -> void:
	var entity: Entity = entities.get(id)
	if not entity:
		return
	entities.erase(id)
	if entity == own:
		own = null
	entity_left.emit(entity)
	entity.queue_free()
