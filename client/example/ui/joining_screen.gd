extends "screen.gd"
## The wait between choosing a character and standing in the world.

var progress: Label


func _init() -> void:
	super("Joining", "The game starts as soon as the server has a place for you.", "Cancel")
	progress = Style.paragraph(body, "Connecting…", Style.TEXT)
	Waystone.queued.connect(_on_queued)
	Waystone.zone_loading.connect(_on_zone_loading)


func _on_zone_loading(zone: String) -> void:
	progress.text = "Loading %s…" % Waystone.content["zones"][zone]["name"]


func _on_queued(place: int) -> void:
	progress.text = "The world is full. You are number %d in the queue." % place
