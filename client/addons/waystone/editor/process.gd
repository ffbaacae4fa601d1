@tool
extends Node
## A program that the editor runs. It never outlives this node, which frees itself when
## the program has ended.

## A line of its output or its errors.
signal printed(line: String)
signal ended(code: int)

const _NEWLINE := 10

var _id := -1
var _input: FileAccess
var _is_attached := false
var _is_stopping := false
# Godot 4.3 can read a pipe only by waiting on it.
var _readers: Array[Thread] = []
var _open_pipes := 0


## With [param is_attached], the program stops in good order on any input. Any other is
## stopped by a kill. If it cannot be started, [signal ended] follows with -1.
func start(path: String, args: PackedStringArray, is_attached: bool) -> void:
	var pipes := OS.execute_with_pipe(path, args)
	if pipes.is_empty():
		return
	_id = pipes["pid"]
	_input = pipes["stdio"]
	_is_attached = is_attached
	for pipe: FileAccess in [pipes["stdio"], pipes["stderr"]]:
		_open_pipes += 1
		_readers.append(Thread.new())
		_readers[-1].start(_read.bind(pipe))


func stop() -> void:
	if _is_stopping or not _is_running():
		return
	_is_stopping = true
	if _is_attached:
		_input.store_line("stop")
	else:
		OS.kill(_id)
		_id = -1 # the kill has waited for it, and the system may give the id to another


func _process(_delta: float) -> void:
	if _open_pipes == 0 and not _is_running():
		var code := OS.get_process_exit_code(_id) if _id >= 0 else -1
		_id = -1
		set_process(false)
		queue_free()
		ended.emit(code)


func _exit_tree() -> void:
	stop()
	for reader: Thread in _readers:
		reader.wait_to_finish()
	_readers.clear()


func _is_running() -> bool:
	return _id >= 0 and OS.is_process_running(_id)


# Runs on a thread. Only whole lines are decoded, since a read may end within a character.
func _read(pipe: FileAccess) -> void:
	var pending := PackedByteArray()
	var chunk := pipe.get_buffer(4096)
	while chunk:
		pending.append_array(chunk)
		var end := pending.rfind(_NEWLINE)
		if end >= 0:
			_print.call_deferred(pending.slice(0, end))
			pending = pending.slice(end + 1)
		chunk = pipe.get_buffer(4096)
	_close.call_deferred(pending)


func _print(lines: PackedByteArray) -> void:
	for line: String in lines.get_string_from_utf8().replace("\r", "").split("\n", false):
		printed.emit(line)


func _close(rest: PackedByteArray) -> void:
	_print(rest)
	_open_pipes -= 1
