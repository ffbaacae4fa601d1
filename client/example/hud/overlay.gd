extends PanelContainer
## How the connection is doing: round trip, loss and the size of corrections.

var _largest_error := 0.0


func _ready() -> void:
	Waystone.player.reconciled.connect(_on_reconciled)
	Settings.changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	var player := Waystone.player
	# Correction that is off by mistake would look like a broken game, so that is always said.
	visible = Settings.overlay or not Settings.correction
	%RoundTrip.text = "%.0f ms" % (Waystone.round_trip * 1000.0)
	%Loss.text = "%.0f%%" % (Waystone.loss * 100.0)
	if player.correcting:
		%Correction.text = "%.1f cm" % (_largest_error * 100.0)
	else:
		%Correction.text = "off, %.1f cm adrift" % (player.offset.length() * 100.0)
	%InSight.text = str(maxi(Waystone.entities.size() - 1, 0))
	_largest_error = 0.0


func _on_reconciled(error: float) -> void:
	_largest_error = maxf(_largest_error, error)
