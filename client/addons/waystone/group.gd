extends Node
## The base of every RPC group. "waystone contract gen" writes the groups, and
## Waystone.group() adds one to the client.

## The client passes these calls to whichever connection is in use.
signal _called(method: StringName, args: Array)

var _contract_hash := ""


func _send(method: StringName, args: Array) -> void:
	_called.emit(method, args)
