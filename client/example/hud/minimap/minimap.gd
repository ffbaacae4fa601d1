extends PanelContainer
## The zone around the character, with north, which is -Z, at the top. It shows the
## zone's portals, and every map_marker.tscn.

const MapMarker := preload("../../entity/map_marker.gd")

## The metres from one edge to the other.
@export_range(10.0, 120.0, 1.0, "suffix:m") var island_span := 110.0
@export_range(10.0, 500.0, 1.0, "suffix:m") var level_span := 60.0
@export var dot: Texture2D
@export var portal_colour := Color(0.78, 0.55, 1.0)

var _drawn_ground: RefCounted
var _portals := PackedVector3Array()

@onready var _map: Control = %Map
@onready var _ground: Node2D = %Ground
@onready var _dots: Control = %Dots


func _ready() -> void:
	Waystone.zone_entered.connect(_on_zone_entered)


func _process(_delta: float) -> void:
	if not Waystone.own or not Waystone.player.profile:
		return
	var here := Waystone.player.position
	_ground.scale = Vector2.ONE * _map.size.x / (level_span if Waystone.level else island_span)
	_ground.position = _map.size / 2.0 - Vector2(here.x, here.z) * _ground.scale
	%Island.follow(here)
	%Floors.follow(here)
	%Arrow.position = _map.size / 2.0
	%Arrow.rotation = -Waystone.player.yaw
	_dots.queue_redraw()


## Where a place in the world is on the map, in pixels from its top left corner.
func point_of(place: Vector3) -> Vector2:
	return _ground.transform * Vector2(place.x, place.z)


func _draw_dots() -> void:
	for portal: Vector3 in _portals:
		_draw_dot(portal, portal_colour, 4.0, true)
	for has_symbol: bool in [false, true]:
		for marker: MapMarker in get_tree().get_nodes_in_group(&"map_markers"):
			if marker.is_visible_in_tree() and marker.symbol.is_empty() != has_symbol:
				_draw_dot(marker.global_position, marker.colour, marker.radius, marker.stays_on_map, marker.symbol)


func _draw_dot(place: Vector3, colour: Color, radius: float, stays_on_map: bool, symbol := "") -> void:
	var half := Vector2.ONE * (radius + 1.0)
	var way := point_of(place) - _map.size / 2.0
	var share := way.abs() / (_map.size / 2.0 - half)
	var beyond := maxf(1.0, maxf(share.x, share.y))
	if beyond > 1.0 and not stays_on_map:
		return
	var rect := Rect2(_map.size / 2.0 + way / beyond - half, half * 2.0)
	_dots.draw_texture_rect(dot, rect, false, colour)
	if symbol:
		var baseline := rect.position + Vector2(0.0, rect.size.y * 0.8)
		_dots.draw_string(get_theme_default_font(), baseline, symbol, HORIZONTAL_ALIGNMENT_CENTER, rect.size.x, int(radius * 1.9), Color.BLACK)


func _on_zone_entered(id: String) -> void:
	var zone: Dictionary = Waystone.content["zones"][id]
	var ground := Waystone.level as RefCounted if Waystone.level else Waystone.terrain
	if ground == _drawn_ground:
		return
	_drawn_ground = ground
	%Zone.text = zone["name"]
	%Island.show_terrain(Waystone.terrain, zone["look"])
	%Floors.show_level(Waystone.level)
	_portals.clear()
	for portal: Dictionary in zone["portals"] if zone.get("portals") else []:
		_portals.append(Waystone.position_of(portal["at"]))
