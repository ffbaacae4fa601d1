@tool
extends VBoxContainer
## The Waystone dock. See docs/editor.md.

const WaystoneEditorGuest := preload("res://addons/waystone/editor_guest.gd")
const WaystoneLevelTools := preload("res://addons/waystone/editor/level_tools.gd")
const WaystonePortal := preload("res://addons/waystone/portal.gd")
const WaystoneServer := preload("res://addons/waystone/editor/server.gd")
const WaystoneServerSettings := preload("res://addons/waystone/editor/server_settings.gd")
const WaystoneState := WaystoneServer.WaystoneState

const _STATES := {
	WaystoneState.STOPPED: "Stopped",
	WaystoneState.BUILDING: "Building…",
	WaystoneState.STARTING: "Starting…",
	WaystoneState.RUNNING: "Running",
	WaystoneState.RELOADING: "Reloading…",
	WaystoneState.STOPPING: "Stopping…",
}
const _ICONS := {
	"%Start": &"Play", "%Stop": &"Stop", "%Restart": &"Reload", "%Admin": &"ExternalLink", "%Bake": &"Bake",
	"%Check": &"FileList", "%Contract": &"Script", "%AddBots": &"Add", "%RemoveBots": &"Remove",
}

## Opens an address or a file in the system's program for it.
var open: Callable = OS.shell_open

var _server: WaystoneServer
var _levels: WaystoneLevelTools
var _shown_mistakes := PackedStringArray()
var _file_in_mistake := RegEx.create_from_string(r"^(?:set up plugin \S+ )?([^:]+):")


## The plugin calls this, and [method _ready] does not, so that the scene can be edited.
## The server is the plugin's, since a dock leaves the tree whenever it is moved.
func setup(server: WaystoneServer, levels: WaystoneLevelTools) -> void:
	_server = server
	_levels = levels
	server.changed.connect(_refresh)
	server.printed.connect(%Log.add_line)
	%Start.pressed.connect(server.start)
	%Stop.pressed.connect(server.stop)
	%Restart.pressed.connect(server.restart)
	%Admin.pressed.connect(_open_admin)
	%Bake.pressed.connect(levels.bake)
	%Check.pressed.connect(server.check_content)
	%Contract.pressed.connect(_generate_contract)
	%AddBots.pressed.connect(_add_bots)
	%RemoveBots.pressed.connect(server.remove_bots)
	%Mistakes.meta_clicked.connect(func(path: String) -> void: open.call(path))
	%Guests.button_pressed = EditorInterface.get_editor_settings().get_project_metadata("waystone", "guests", true)
	%Guests.toggled.connect(_on_guests_toggled)
	theme_changed.connect(_set_icons)
	_set_icons()
	_refresh()


func _set_icons() -> void:
	for path: String in _ICONS:
		get_node(path).icon = EditorInterface.get_editor_theme().get_icon(_ICONS[path], &"EditorIcons")


func _refresh() -> void:
	var state := _server.state
	var portal_url: String = _server.addresses.get("Portal", "")
	%State.text = "%s  %s" % [_STATES[state], portal_url.get_slice("//", 1)]
	%State.tooltip_text = "\n".join(_server.addresses.keys().map(
			func(label: String) -> String: return "%s: %s" % [label, _server.addresses[label]]))
	%Start.visible = state == WaystoneState.STOPPED
	%Stop.visible = not %Start.visible
	%Stop.disabled = state == WaystoneState.STOPPING
	%Restart.disabled = state in [WaystoneState.STOPPED, WaystoneState.BUILDING, WaystoneState.STOPPING]
	%Admin.disabled = state != WaystoneState.RUNNING
	%AddBots.disabled = state != WaystoneState.RUNNING
	%RemoveBots.visible = _server.count_bots() > 0
	%RemoveBots.text = "Remove %d" % _server.count_bots()
	if portal_url and %Guests.button_pressed:
		OS.set_environment(WaystoneEditorGuest.VARIABLE, portal_url)
	else:
		OS.unset_environment(WaystoneEditorGuest.VARIABLE)
	if _server.mistakes != _shown_mistakes:
		_show_mistakes(_server.mistakes.duplicate())


func _show_mistakes(mistakes: PackedStringArray) -> void:
	_shown_mistakes = mistakes
	var list: RichTextLabel = %Mistakes
	list.visible = not mistakes.is_empty()
	list.clear()
	list.push_color(get_theme_color(&"error_color", &"Editor"))
	for mistake: String in mistakes:
		var file := _file_in_mistake.search(mistake)
		var path := WaystoneServerSettings.content().path_join(file.get_string(1)) if file else ""
		var link_length := file.get_end(1) if FileAccess.file_exists(path) else 0
		list.push_meta(path)
		list.add_text(mistake.left(link_length))
		list.pop()
		list.add_text(mistake.substr(link_length) + "\n")
	list.pop()


func _on_guests_toggled(on: bool) -> void:
	EditorInterface.get_editor_settings().set_project_metadata("waystone", "guests", on)
	_refresh()


func _generate_contract() -> void:
	await _server.generate_contract()
	EditorInterface.get_resource_filesystem().scan()


# The link that creates the first admin is good until there is one.
func _open_admin() -> void:
	var url: String = _server.addresses.get("Admin", "")
	var link := _server.setup_link
	var http := HTTPRequest.new()
	http.timeout = 5.0
	_server.add_child(http)
	if link and http.request(link) == OK:
		var outcome: Array = await http.request_completed
		url = link if outcome[1] == HTTPClient.RESPONSE_OK else url
	http.queue_free()
	open.call(url)


# They go to the zone of the open level, if it has one.
func _add_bots() -> void:
	var portal := WaystonePortal.new()
	portal.url = _server.addresses.get("Portal", "")
	_server.add_child(portal)
	var zones: Dictionary = (await portal.content()).data.get("zones", {})
	portal.queue_free()
	var zone := ""
	for id: String in zones:
		var level: Variant = zones[id].get("level")
		if level and WaystoneServerSettings.content().path_join(level).simplify_path() == _levels.level_file():
			zone = id
			break
	_server.add_bots(int(%Count.value), zone)
