extends Control
## The keys of the moves that the player has, the dash's cooldown, and the tint of
## being under water.


func show_moves(eyes: Vector3, dash_key: String, dive_key: String, jump_key: String) -> void:
	var player := Waystone.player
	var profile := player.profile
	visible = profile != null
	if not profile:
		%Water.hide()
		return
	var keys := PackedStringArray()
	if player.swimming and profile.dive:
		keys.append("%s: dive    %s: rise" % [dive_key, jump_key])
	elif profile.fly_speed > 0.0:
		keys.append("%s: down    %s: up" % [dive_key, jump_key])
	elif profile.air_jumps > 0:
		keys.append("%s twice: double jump" % jump_key)
	if profile.dash_speed > 0.0:
		keys.append("%s: dash" % dash_key)
	%Keys.text = "\n".join(keys)
	%Cooldown.modulate.a = 1.0 if player.dash_wait > 0.0 else 0.0
	%Cooldown.value = 1.0 - player.dash_wait / maxf(profile.dash_cooldown, 0.05)

	var surface := Waystone.level.water_surface(eyes.x, eyes.y, eyes.z) if Waystone.level else Waystone.terrain.water
	%Water.visible = eyes.y < surface
	%Water.color = Color(Color(Waystone.content["zones"][Waystone.zone]["look"]["water"]), %Water.color.a)
