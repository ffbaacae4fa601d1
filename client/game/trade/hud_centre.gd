extends Label
## Invitations to trade, either way.

const Game := preload("res://example/game.gd")
const Trade := preload("../rpc/trade.gd")

var _trade: Trade = Waystone.group(Trade)
var _inviter := 0

@onready var _game := Game.of(self)


func _ready() -> void:
	hide()
	Settings.list_action(&"answer", "Accept an invitation")
	_game.add_interaction(_offer, func(entity: Waystone.Entity) -> void: _invite(entity.id))
	_trade.on_invited.connect(_on_invited)
	# An entity's number does not outlast a stay in a zone.
	Waystone.zone_entered.connect(hide.unbind(1))


func _unhandled_input(event: InputEvent) -> void:
	if visible and event.is_action_pressed(&"answer") and _game.is_steering():
		_invite(_inviter)


func _offer(entity: Waystone.Entity) -> String:
	return "Trade with " + entity.title if entity.is_player else ""


func _invite(entity: int) -> void:
	hide()
	_trade.send_invite(entity)


func _on_invited(entity: int, character: String) -> void:
	_inviter = entity
	text = "[%s] %s wants to trade" % [Settings.key_name(&"answer"), character]
	show()
	$Expiry.start()
