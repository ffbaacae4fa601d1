extends Node3D
## The server's projectile. The scene's synchronizer sets the properties, and calls
## [method land]. The player's own is not drawn, since shot.tscn has been.

const Caster := preload("caster.gd")

var ability := "":
	set(value):
		ability = value
		$Bolt.dress(Caster.describe(ability))
var shooter := 0:
	set(value):
		shooter = value
		$Bolt.visible = not (Waystone.own and Waystone.own.id == shooter)


func land() -> void:
	if $Bolt.visible:
		$Bolt.hide()
		get_parent().flash(Caster.describe(ability), position, 0.0)
