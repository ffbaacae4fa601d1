@tool
extends Node
## The development server and its bots, and what their output says of them.

## One of the properties has changed.
signal changed
signal printed(line: String)

enum WaystoneState { STOPPED, BUILDING, STARTING, RUNNING, RELOADING, STOPPING }

const WaystoneProcess := preload("res://addons/waystone/editor/process.gd")
const WaystoneProgram := preload("res://addons/waystone/editor/program.gd")
const WaystoneServerSettings := preload("res://addons/waystone/editor/server_settings.gd")

const _LOG := "time="
const _MISTAKES := "waystone: cannot load the game from "
const _NO_MISTAKES := "No mistakes in "
const _RELOADING := 'msg="reloading the content"'
const _READY := "Press Ctrl-C to stop."

var state := WaystoneState.STOPPED
## What the server printed as it started, by "Portal", "Admin", "Game" and "Data".
var addresses := {}
## The link that creates the first admin, or "".
var setup_link := ""
## What the last check of the content found.
var mistakes := PackedStringArray()

var _program := WaystoneProgram.new()
var _dev: WaystoneProcess
var _crowds := {} # how many bots each process has
var _starts_again := false
var _is_reading_mistakes := false
var _address := RegEx.create_from_string(r"^  (\w+): +(.+)$")
var _banner := RegEx.create_from_string(r"^(Waystone .* is running\.|Create the first admin .*)$")
var _progress := RegEx.create_from_string(r"^(Making|Joining:|Measuring|\S+ of \S+:) ")


func _init() -> void:
	_program.printed.connect(printed.emit)
	add_child(_program)


func start() -> void:
	if state != WaystoneState.STOPPED:
		return
	_set_state(WaystoneState.BUILDING)
	if await _program.build() and state == WaystoneState.BUILDING:
		_dev = _program.run(["dev", "--content-dir", WaystoneServerSettings.content()])
		_dev.printed.connect(_read)
		_set_state(WaystoneState.STARTING)
		await _dev.ended
		_dev = null
		remove_bots()
	addresses.clear()
	setup_link = ""
	_set_state(WaystoneState.STOPPED)
	if _starts_again:
		_starts_again = false
		start()


func stop() -> void:
	_starts_again = false
	if state == WaystoneState.STOPPED:
		return
	_set_state(WaystoneState.STOPPING)
	_program.cancel_build()
	remove_bots()
	if _dev:
		_dev.stop()


## Builds the server again, and starts that. Players come back by themselves.
func restart() -> void:
	stop()
	_starts_again = state != WaystoneState.STOPPED


func check_content() -> void:
	# A running server is judged by the plugins that it has.
	if _dev or await _program.build():
		await _run(["content", "check", WaystoneServerSettings.content()])
		_is_reading_mistakes = false


func generate_contract() -> void:
	# Code that uses a new call does not build until that is generated.
	if _dev or await _program.build() or _program.exists():
		await _run(["contract", "gen"])


## An empty [param zone] is the start zone.
func add_bots(count: int, zone: String) -> void:
	if not addresses:
		return
	var args := PackedStringArray(["bots", "--count", str(count), "--duration=24h", "--resume", "--remove-accounts"])
	args.append_array(["--content-dir", WaystoneServerSettings.content(), "--zone=" + zone])
	if addresses.has("Data"):
		args.append_array(["--data-dir", addresses["Data"]])
	var crowd := _program.run(args)
	crowd.printed.connect(_read_bots)
	_crowds[crowd] = count
	changed.emit()
	await crowd.ended
	_crowds.erase(crowd)
	changed.emit()


func remove_bots() -> void:
	for crowd: WaystoneProcess in _crowds:
		# What follows is a report for load tests.
		if crowd.printed.is_connected(_read_bots):
			crowd.printed.disconnect(_read_bots)
		crowd.stop()


func count_bots() -> int:
	return _crowds.values().reduce(func(sum: int, count: int) -> int: return sum + count, 0)


func _run(args: PackedStringArray) -> void:
	var process := _program.run(args)
	process.printed.connect(_read)
	await process.ended


func _read(line: String) -> void:
	if line.begins_with(_LOG) or line.begins_with("waystone: ") or line.begins_with(_NO_MISTAKES):
		_is_reading_mistakes = line.begins_with(_MISTAKES)
	if line.begins_with(_MISTAKES) or line.begins_with(_NO_MISTAKES):
		mistakes.clear()
	elif _is_reading_mistakes:
		mistakes.append(line)
	elif line.begins_with(_LOG) and line.ends_with(_RELOADING):
		_follow(WaystoneState.RELOADING)
	elif _read_banner(line):
		return
	printed.emit(line)
	changed.emit()


func _read_banner(line: String) -> bool:
	var address := _address.search(line)
	if address:
		addresses[address.get_string(1)] = address.get_string(2)
	elif line.begins_with("  http"):
		setup_link = line.strip_edges()
	elif line == _READY:
		_follow(WaystoneState.RUNNING)
	else:
		return _banner.search(line) != null
	return true


func _read_bots(line: String) -> void:
	if not _progress.search(line):
		printed.emit(line)


func _follow(reported: WaystoneState) -> void:
	if state != WaystoneState.STOPPING:
		_set_state(reported)


func _set_state(next: WaystoneState) -> void:
	state = next
	changed.emit()
