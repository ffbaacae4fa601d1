extends VBoxContainer
## The player's health and experience.

const Combat := preload("../rpc/combat.gd")


func _ready() -> void:
	hide()
	Waystone.group(Combat).on_stats.connect(_on_stats)
	Waystone.disconnected.connect(hide.unbind(2))


func _on_stats(health: int, max_health: int, level: int, experience: int) -> void:
	%Numbers.text = "Level %d      %d / %d" % [level, health, max_health]
	%Health.value = float(health) / max_health
	var curve: Array = Waystone.content["levels"]["experience"]
	%Experience.value = inverse_lerp(curve[level - 1], curve[level], experience) if level < curve.size() else 1.0
	show()
