extends Node3D
## The markers: a badge over each NPC who matters to a quest, and a symbol on the minimap for
## each place, or for the portal that leads toward it.

const MapMarker := preload("res://example/entity/map_marker.gd")
const NamePlate := preload("res://example/entity/name_plate.gd")
const Quests := preload("../rpc/quests.gd")

@export var marker_scene: PackedScene
## By the kind of marker.
@export var symbols := {"offer": "!", "ready": "?", "goal": "×"}
@export var talk_symbol := "…"
@export var portal_symbol := "»"

var _badges := {} # by the NPC's id

@onready var _markers: Node3D = %Markers


func _ready() -> void:
	var quests: Quests = Waystone.group(Quests)
	quests.on_reset.connect(_on_markers.bind([], [], [], []))
	quests.on_markers.connect(_on_markers)
	Waystone.disconnected.connect(_on_markers.bind([], [], [], []).unbind(2))


func _on_markers(kinds: PackedStringArray, npcs: PackedStringArray, places: Array, zones: PackedStringArray) -> void:
	for marker: Node in _markers.get_children():
		marker.free()
	_badges.clear()
	for i: int in kinds.size():
		var symbol: String = talk_symbol if kinds[i] == "goal" and npcs[i] else symbols[kinds[i]]
		if not _badges.has(npcs[i]):
			_add_marker(places[i], symbol)
		if npcs[i]:
			_badges.get_or_add(npcs[i], symbol)
	for zone: String in zones:
		var portal := _portal_toward(zone)
		if portal:
			_add_marker(Waystone.position_of(portal["at"]), portal_symbol)
	_show_badges()


func _add_marker(place: Vector3, symbol: String) -> void:
	var marker: MapMarker = marker_scene.instantiate()
	marker.position = place
	marker.symbol = symbol
	_markers.add_child(marker)


# A timer calls it too, for the NPCs who come into sight.
func _show_badges() -> void:
	for plate: NamePlate in get_tree().get_nodes_in_group(&"name_plates"):
		var entity := Waystone.Entity.of(plate)
		var npc := entity.get_component(&"Npc") if entity else null
		if npc:
			plate.badge = _badges.get(npc.id, "")


# The first portal of the way with the fewest, or nothing if no portals lead there.
static func _portal_toward(goal: String) -> Dictionary:
	var first := {Waystone.zone: {}} # by the zone that it leads toward
	var queue: Array[String] = [Waystone.zone]
	while queue and not first.has(goal):
		var zone: String = queue.pop_front()
		for portal: Dictionary in Waystone.content["zones"][zone]["portals"]:
			if not first.has(portal["to"]):
				first[portal["to"]] = first[zone] if first[zone] else portal
				queue.append(portal["to"])
	return first.get(goal, {})
