extends RefCounted
## A named point of a baked level.

var name := ""
## "spawn", "place", "portal", "monster" or "npc".
var kind := ""
## In metres, in a 2D level too.
var position := Vector3.ZERO
## As rotation.y.
var yaw := 0.0
## In metres.
var radius := 0.0
