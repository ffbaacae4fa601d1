extends Node3D
## The player's own projectile, drawn from the moment of the action. The server's meets the
## same walls and bodies, and decides what it does.

signal landed(ability: Dictionary, at: Vector3)

const Aim := preload("aim.gd")
const Sight := preload("res://example/camera/sight.gd")

var _ability: Dictionary
var _left := 0.0 # metres

@onready var _sight := Sight.new(get_world_3d())


func launch(ability: Dictionary, from: Vector3, way: Vector3) -> void:
	_ability = ability
	_left = _sight.clearance(from, from + way * ability["range"])
	transform = Transform3D(Basis(Quaternion(Vector3.FORWARD, way)), from)
	$Bolt.dress(ability)


func _process(delta: float) -> void:
	var stride := minf(_ability["speed"] * delta, _left)
	var to := position - basis.z * stride
	var struck := Waystone.Entity.of(_sight.first_body(position, to).get("collider"))
	var vitals := struck.get_component(&"Vitals") if struck and not struck.is_own else null
	var stops: bool = vitals != null and vitals.health > 0.0 and Aim.is_for(_ability, struck)
	position = to
	_left -= stride
	if stops or _left <= 0.0:
		landed.emit(_ability, struck.position if stops else to)
		queue_free()
