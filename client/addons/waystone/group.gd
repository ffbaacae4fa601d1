extends Node
## The base of every RPC group. "waystone contract gen" writes the groups, and
## Waystone.group() adds one to the client.

# The client passes these calls to whichever connection is in use.
signal _called(method: StringName, args: Array)
# And it decides when to emit these: a level may have to load first.
signal _received(rpc_signal: Signal, args: Array)

var _contract_hash := ""
var _contract_methods := PackedStringArray()


## What the client tells the server of this group when it joins. A script with an
## RPC added or renamed by hand numbers its methods differently, so it does not
## pass for the generated one. Where Godot cannot list a script's RPCs, the server
## finds that out just after the join, from the node's checksum.
func contract_hash() -> String:
	var script: Script = get_script()
	if not script.has_method(&"get_rpc_config"):
		return _contract_hash
	var declared := PackedStringArray(script.call(&"get_rpc_config").keys())
	declared.sort()
	return _contract_hash if declared == _contract_methods else "edited"


func _send(method: StringName, args: Array) -> void:
	_called.emit(method, args)


func _receive(rpc_signal: Signal, args: Array) -> void:
	_received.emit(rpc_signal, args)
