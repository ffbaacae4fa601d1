extends PanelContainer
## How the connection is doing: round trip, loss and the size of corrections.

const Settings := preload("../settings.gd")
const Style := preload("style.gd")

const _REFRESH_SECONDS := 0.5

## The labels that hold the figures, by caption.
var figures := {}

var _settings: Settings
var _largest_error := 0.0
var _since_refresh := _REFRESH_SECONDS


func _init(settings: Settings) -> void:
	_settings = settings
	mouse_filter = MOUSE_FILTER_IGNORE
	add_theme_stylebox_override(&"panel", Style.box(Color(0.03, 0.05, 0.08, 0.55)))
	var grid := GridContainer.new()
	grid.columns = 2
	grid.add_theme_constant_override(&"h_separation", 16)
	grid.add_theme_constant_override(&"v_separation", 0)
	add_child(grid)
	for caption: String in ["Round trip", "Loss", "Correction", "In sight"]:
		Style.label(grid, caption, 13, Color(Style.TEXT, 0.8))
		var figure := Style.label(grid, "", 13)
		figure.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
		figure.custom_minimum_size.x = 56.0
		figures[caption] = figure
	Waystone.player.reconciled.connect(_on_reconciled)


func _process(delta: float) -> void:
	visible = _settings.overlay
	_since_refresh += delta
	if _since_refresh < _REFRESH_SECONDS:
		return
	var player := Waystone.player
	figures["Round trip"].text = "%.0f ms" % (Waystone.round_trip * 1000.0)
	figures["Loss"].text = "%.0f%%" % (Waystone.loss * 100.0)
	if player.correcting:
		figures["Correction"].text = "%.1f cm" % (_largest_error * 100.0)
	else:
		figures["Correction"].text = "off, %.1f cm adrift" % (player.offset.length() * 100.0)
	figures["In sight"].text = str(maxi(Waystone.entities.size() - 1, 0))
	_since_refresh = 0.0
	_largest_error = 0.0


func _on_reconciled(error: float) -> void:
	_largest_error = maxf(_largest_error, error)
