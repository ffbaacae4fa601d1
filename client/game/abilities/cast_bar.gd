extends ProgressBar
## How far a cast has come. With none it is invisible, and keeps its room.


## [param id] is an ability's, or "".
func show_cast(id: String, seconds_left: float) -> void:
	modulate.a = 1.0 if id else 0.0
	if id:
		var ability: Dictionary = Waystone.content["abilities"][id]
		value = 1.0 - seconds_left / maxf(ability["cast"], 0.01)
		$Name.text = ability["name"]
