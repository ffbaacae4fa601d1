extends "screen.gd"
## The wait between choosing a character and standing in the world.


func _ready() -> void:
	Waystone.queued.connect(_on_queued)
	Waystone.zone_loading.connect(_on_zone_loading)


func _on_zone_loading(zone: String) -> void:
	%Progress.text = "Loading %s…" % Waystone.content["zones"][zone]["name"]


func _on_queued(place: int) -> void:
	%Progress.text = "The world is full. You are number %d in the queue." % place
