extends Node
## The sample game, on top of the example's world: what the player's keys do, and
## which window opens when. It is the client's side of the stock plugins.

const Bag := preload("res://addons/waystone/rpc/bag.gd")
const BagWindow := preload("ui/bag_window.gd")
const Combat := preload("res://addons/waystone/rpc/combat.gd")
const DialogueWindow := preload("ui/dialogue_window.gd")
const Entity := preload("res://addons/waystone/entity.gd")
const Game := preload("res://example/game.gd")
const Items := preload("items.gd")
const Loot := preload("entities/loot.gd")
const Monster := preload("entities/monster.gd")
const Own := preload("entities/own.gd")
const PluginWindows := preload("plugin_windows.gd")
const ShopWindow := preload("ui/shop_window.gd")
const Spawner := preload("res://addons/waystone/nodes/spawner.gd")
const Status := preload("ui/status.gd")
const Talk := preload("res://addons/waystone/rpc/talk.gd")
const Trade := preload("res://addons/waystone/rpc/trade.gd")
const TradeWindow := preload("ui/trade_window.gd")
const Uniques := preload("res://addons/waystone/rpc/uniques.gd")

# Less than the server allows, so that what is offered is not then refused.
const _REACH := 4.0
const _INVITATION_MSEC := 30_000

var _game: Game
var _spawner: Spawner = preload("entities/spawner.tscn").instantiate()
var _combat: Combat = Waystone.group(Combat)
var _bag: Bag = Waystone.group(Bag)
var _talk: Talk = Waystone.group(Talk)
var _trade: Trade = Waystone.group(Trade)
var _uniques: Uniques = Waystone.group(Uniques)

var _status := Status.new()
var _bag_window := BagWindow.new(_bag)
var _dialogue_window := DialogueWindow.new(_talk)
var _shop_window := ShopWindow.new(_talk, _bag_window)
var _trade_window := TradeWindow.new(_trade, _bag_window)

var _attacking := false
var _cooldown := 0.0
var _inviter := 0
var _inviter_name := ""
var _invited_until := 0


func setup(game: Game) -> void:
	name = "SampleWorld"
	_game = game
	game.add_child(_spawner)
	var own: Own = preload("entities/own.tscn").instantiate()
	own.game = game
	add_child(own)
	game.add_action(&"interact", "Talk, pick up or trade", KEY_E)
	game.add_action(&"bag", "Bag", KEY_B)
	game.add_action(&"heal", "Drink a potion", KEY_Q)
	game.add_action(&"answer", "Accept an invitation", KEY_T)

	game.hud.add_child(_status)
	game.hud.move_child(_status, 0)
	var desk := HBoxContainer.new()
	for window: Control in [_dialogue_window, _shop_window, _trade_window, _bag_window]:
		desk.add_child(window)
		game.free_mouse(window)
	game.hud.add_child(desk)
	desk.alignment = BoxContainer.ALIGNMENT_CENTER
	desk.mouse_filter = Control.MOUSE_FILTER_IGNORE
	desk.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
	desk.offset_bottom = -110.0
	game.hud.add_child(PluginWindows.new(game, desk, _bag_window))

	_combat.on_stats.connect(_status.show_stats)
	_combat.on_hit.connect(_on_hit)
	_uniques.on_properties.connect(Items.remember)
	_trade.on_invited.connect(_on_invited)
	_trade.on_ended.connect(func(_completed: bool, message: String) -> void: game.chat.add_line("system", "", message))
	Waystone.zone_entered.connect(_on_zone_entered)


func _process(delta: float) -> void:
	_cooldown = maxf(_cooldown - delta, 0.0)
	var can_act := _game.is_looking() and _status.is_alive
	_attacking = _attacking and can_act and Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)
	if _attacking:
		_attack()

	var hints := PackedStringArray()
	var focus := _focus() if can_act else null
	if focus:
		hints.append("[%s] %s" % [_game.key_name(&"interact"), _offer_of(focus)])
	if Time.get_ticks_msec() < _invited_until:
		hints.append("[%s] %s wants to trade" % [_game.key_name(&"answer"), _inviter_name])
	_status.show_hint("\n".join(hints))
	_status.show_keys("Click: attack    %s: bag    %s: potion" % [_game.key_name(&"bag"), _game.key_name(&"heal")])


func _unhandled_input(event: InputEvent) -> void:
	if not _game.hud.visible or _game.is_typing():
		return
	if event.is_action_pressed(&"bag"):
		_bag_window.visible = not _bag_window.visible
	elif event.is_action_pressed(&"heal"):
		_drink()
	elif event.is_action_pressed(&"answer") and Time.get_ticks_msec() < _invited_until:
		_invite(_inviter)
	elif not _game.is_looking() or not _status.is_alive:
		return
	elif event.is_action_pressed(&"interact"):
		_interact(_focus())
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT and event.pressed:
		_attacking = true
		_attack()


# The swing shows at once. What it hits is for the server to say.
func _attack() -> void:
	if _cooldown == 0.0 and Waystone.content.has("combat"):
		_cooldown = Waystone.content["combat"]["cooldown"]
		Waystone.act("attack", Vector3.FORWARD.rotated(Vector3.UP, Waystone.player.yaw))
		_game.hands.swing()


func _drink() -> void:
	var potion := _bag_window.first_healing_item()
	if potion:
		_bag.send_use(potion)
	else:
		_game.chat.add_line("system", "", "You have nothing to drink.")


# Of the things in reach that the player could use, the one most nearly ahead.
func _focus() -> Entity:
	var facing := Vector3.FORWARD.rotated(Vector3.UP, Waystone.player.yaw)
	var best: Entity = null
	var best_score := 0.6
	for entity: Entity in Waystone.entities.values():
		var way := entity.position - Waystone.player.position
		if way.length() > _REACH or _offer_of(entity) == "":
			continue
		# Loot underfoot has no direction to speak of.
		var is_underfoot := way.length() < 1.2 and not entity.is_player
		var score := 1.0 if is_underfoot else facing.dot(Vector3(way.x, 0.0, way.z).normalized())
		if score > best_score:
			best = entity
			best_score = score
	return best


func _offer_of(entity: Entity) -> String:
	if entity.is_player:
		return "" if entity.is_own else "Trade with " + entity.title
	if entity.has_component(&"Npc"):
		return "Talk to " + entity.title
	var loot := _spawner.node_of(entity) as Loot
	return "Pick up" if loot and loot.is_for_player() else ""


func _interact(entity: Entity) -> void:
	if entity == null:
		return
	if entity.is_player:
		_invite(entity.id)
	elif entity.has_component(&"Npc"):
		_talk.send_greet(entity.id)
	else:
		_bag.send_pick_up(entity.id)


func _invite(entity: int) -> void:
	_invited_until = 0
	_trade.send_invite(entity)


func _on_invited(entity: int, character: String) -> void:
	_inviter = entity
	_inviter_name = character
	_invited_until = Time.get_ticks_msec() + _INVITATION_MSEC


func _on_hit(_attacker: int, target: int, damage: int) -> void:
	var victim: Entity = Waystone.entities.get(target)
	if victim and victim.is_own:
		_status.flash()
	elif _spawner.node_of(victim) is Monster:
		_spawner.node_of(victim).show_damage(damage)


# Conversations, trades and entity numbers do not outlast a stay in a zone.
func _on_zone_entered(_zone: String) -> void:
	_invited_until = 0
	for window: Control in [_dialogue_window, _shop_window, _trade_window]:
		window.hide()
