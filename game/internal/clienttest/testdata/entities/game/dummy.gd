extends Node3D

signal swung(count: int)

var at_ready := -1.0
var entered_tree := 0
var heard := []


func _init() -> void:
	swung.connect(func(count: int) -> void: heard.append("swung %d" % count))


func _enter_tree() -> void:
	entered_tree += 1


func _ready() -> void:
	at_ready = $Bar.value


func flinch() -> void:
	heard.append("flinched")


func land() -> void:
	get_node("/root/Main").landings.append(position)
