extends RefCounted
## A projectile's way through the air, which the server sends once. It is the twin of
## the flight in game/internal/engine/zone/projectile.go.

const WaystoneMovement := preload("res://addons/waystone/movement.gd")

const SIZE := 32

var _start := 0 # tick
var _from: Vector3
var _velocity: Vector3
var _gravity := 0.0


func _init(data: PackedByteArray) -> void:
	_start = data.decode_u32(0)
	var numbers := data.slice(4).to_float32_array()
	_from = Vector3(numbers[0], numbers[1], numbers[2])
	_velocity = Vector3(numbers[3], numbers[4], numbers[5])
	_gravity = numbers[6]


## The seconds since its launch, which are negative before it.
func seconds_at(tick: float) -> float:
	return (tick - _start) * WaystoneMovement.STEP


func position_at(seconds: float) -> Vector3:
	return _from + _velocity * seconds + Vector3.DOWN * (_gravity * seconds * seconds / 2.0)


func velocity_at(seconds: float) -> Vector3:
	return _velocity + Vector3.DOWN * (_gravity * seconds)
