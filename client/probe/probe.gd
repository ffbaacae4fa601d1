extends Node
## Measures prediction: plays scripted walks through a bad network, writes what
## each snapshot corrected as CSV, and prints a summary.

const IslandScenarios := preload("island_scenarios.gd")
const LevelScenarios := preload("level_scenarios.gd")
const Relay := preload("relay.gd")
const Telemetry := preload("telemetry.gd")
const Walker := preload("walker.gd")

const _USAGE := """Usage: godot --headless --path client -- --probe --play=FILE [OPTION=VALUE]...
  --play       a file with a play reply from the portal
  --portal     the portal's address, for the content ({portal})
  --csv        where to write the telemetry ({csv})
  --rtt        milliseconds of round trip to add ({rtt})
  --jitter     milliseconds by which each direction's delay varies, either way ({jitter})
  --loss       percent of datagrams to lose in each direction ({loss})
  --only       scenarios to play, with commas between them, in place of the usual ones
  --seconds    the length of each scenario ({seconds})
  --seed       for the relay's choices ({seed})
  --transport  dtls or enet ({transport})"""
# The relay works once a frame, so frames must be much shorter than its delay.
const _FRAMES_A_SECOND := 240
# The p99 correction to stay under.
const _TARGET_CM := 1.0

enum Exit { MET, MISSED, FAILED }

var _options := {
	"play": "", "portal": Waystone.portal.url, "csv": "probe.csv", "rtt": 100.0, "jitter": 10.0, "loss": 5.0,
	"only": "", "seconds": 10.0, "seed": 1.0, "transport": "dtls",
}
var _relay := Relay.new()
var _telemetry: Telemetry


func _ready() -> void:
	Engine.max_fps = _FRAMES_A_SECOND
	OS.low_processor_usage_mode_sleep_usec = 1000 # a headless Godot sleeps at least this long
	add_child(_relay)
	var usage := _USAGE.format(_options)
	var mistake := _read_options()
	if mistake:
		_fail(mistake + "\n" + usage)
		return
	mistake = _join()
	if mistake:
		_fail(mistake)
		return
	await Waystone.player.reconciled
	# Loss starts now because the join is not what is being measured.
	_relay.loss = _options["loss"] / 100.0
	get_tree().quit(await _play())


func _read_options() -> String:
	for argument: String in OS.get_cmdline_user_args():
		if argument == "--probe":
			continue
		var key := argument.trim_prefix("--").get_slice("=", 0)
		var value := argument.substr(argument.find("=") + 1)
		if not _options.has(key) or "=" not in argument:
			return "%s is not an option with its value." % argument
		if _options[key] is String:
			_options[key] = value
		elif value.is_valid_float() and value.to_float() >= 0.0:
			_options[key] = value.to_float()
		else:
			return "--%s must be a number, and not negative." % key
	if _options["transport"] not in ["dtls", "enet"]:
		return "--transport must be dtls or enet: the relay carries UDP."
	if _options["seconds"] < 1.0:
		return "--seconds must be at least 1."
	return "" if _options["play"] else "--play is missing."


# Returns what went wrong, or "".
func _join() -> String:
	var json := JSON.new()
	var is_json := json.parse(FileAccess.get_file_as_string(_locate(_options["play"]))) == OK
	if not is_json or json.data is not Dictionary or json.data.get("port") is not float:
		return "%s cannot be read as a play reply." % _options["play"]
	var csv := FileAccess.open(_locate(_options["csv"]), FileAccess.WRITE)
	if not csv:
		return "Cannot write %s: %s." % [_options["csv"], error_string(FileAccess.get_open_error())]
	var port := _relay.open(str(json.data.get("host")), int(json.data["port"]))
	if port == 0:
		return "Cannot reach %s." % json.data.get("host")
	_relay.delay = _options["rtt"] / 2000.0
	_relay.jitter = _options["jitter"] / 1000.0
	_relay.chance.seed = int(_options["seed"])
	_telemetry = Telemetry.new(csv)
	add_child(_telemetry)

	# A resume or a hand-over would lead round the relay, and flatter the figures.
	Waystone.zone_entered.connect(_on_zone_entered)
	Waystone.disconnected.connect(func(_reason: String, message: String) -> void: _fail(message))
	Waystone.portal.url = _options["portal"]
	Waystone.transport = Waystone.Transport.DTLS if _options["transport"] == "dtls" else Waystone.Transport.ENET
	Waystone.join(json.data.merged({"host": "127.0.0.1", "port": port}, true))
	return ""


func _play() -> Exit:
	var scenarios := LevelScenarios.new() as Walker if Waystone.level else IslandScenarios.new()
	scenarios.seconds = _options["seconds"]
	add_child(scenarios)
	if _options["only"]:
		var known := scenarios.names + scenarios.extra_names
		scenarios.names.assign(_options["only"].split(","))
		if not scenarios.names.all(known.has):
			printerr("--only takes some of: %s." % ", ".join(known))
			return Exit.FAILED
	print("scenario     snapshots  p99 cm  largest cm  snaps")
	var exit := Exit.MET
	for scenario: String in scenarios.names:
		_telemetry.scenario = scenario
		if not await scenarios.call(scenario):
			printerr("The character did not manage the scenario %s from where it stood." % scenario)
			exit = Exit.FAILED
		_report(scenario, _telemetry.summarise([scenario]))
	var all := _telemetry.summarise(scenarios.names)
	_report("all", all)
	# No client can foresee what the server does to it, so there only snaps count.
	var own := _telemetry.summarise(scenarios.names.filter(func(scenario: String) -> bool: return scenario != "pushed"))
	return exit if (own["snapshots"] == 0 or own["p99"] < _TARGET_CM) and all["snaps"] == 0 else Exit.MISSED


func _report(title: String, summary: Dictionary) -> void:
	print("%-11s  %9d  %6.2f  %10.2f  %5d" % [title, summary["snapshots"], summary["p99"], summary["largest"], summary["snaps"]])


func _on_zone_entered(_zone: String) -> void:
	if _telemetry.scenario:
		_fail("The character changed zone or connection during the run.")


# Godot has made the project's folder the working one; a shell still knows the old.
func _locate(path: String) -> String:
	return path if path.is_absolute_path() else OS.get_environment("PWD").path_join(path)


func _fail(message: String) -> void:
	printerr(message)
	get_tree().quit(Exit.FAILED)
