extends Label
## Offers the interact key for the entity in reach that is most nearly ahead.

const Game := preload("../game.gd")

# Within this distance, something on the ground has no direction to speak of.
const _UNDERFOOT := 1.2

## Less than the server allows, so that what is offered is not then refused.
@export_range(1.0, 10.0, 0.1, "suffix:m") var reach := 4.0
## How far to either side an entity may be.
@export_range(0.0, 180.0, 1.0, "radians_as_degrees") var spread := 0.93

var _uses := {} # by offer
var _chosen := Callable()

@onready var _game := Game.of(self)


func _process(_delta: float) -> void:
	_choose()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"interact"):
		_choose() # the entity may have gone since the last frame
		if _chosen.is_valid():
			_chosen.call()


func add(offer: Callable, use: Callable) -> void:
	_uses[offer] = use


func _choose() -> void:
	var words := ""
	var best_score := cos(spread)
	_chosen = Callable()
	var here := Waystone.player.position
	var facing := Vector3.FORWARD.rotated(Vector3.UP, Waystone.player.yaw)
	for entity: Waystone.Entity in Waystone.entities.values() if _game.can_act() else []:
		var way := entity.position - here
		if way.length() > reach or entity.is_own:
			continue
		var is_underfoot := way.length() < _UNDERFOOT and not entity.is_player
		var score := 1.0 if is_underfoot else facing.dot(Vector3(way.x, 0.0, way.z).normalized())
		for offer: Callable in _uses:
			var offered: String = offer.call(entity) if score > best_score else ""
			if offered:
				words = "[%s] %s" % [Settings.key_name(&"interact"), offered]
				best_score = score
				_chosen = _uses[offer].bind(entity)
	text = words
