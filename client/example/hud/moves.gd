extends VBoxContainer
## The keys of the moves that the player has, and the dash's cooldown.


func _process(_delta: float) -> void:
	var player := Waystone.player
	var profile := player.profile if Waystone.zone else null
	visible = profile != null
	if not profile:
		return
	var dive := Settings.key_name(&"dive")
	var jump := Settings.key_name(&"jump")
	var keys := PackedStringArray()
	if player.swimming and profile.dive:
		keys.append("%s: dive    %s: rise" % [dive, jump])
	elif profile.fly_speed > 0.0:
		keys.append("%s: down    %s: up" % [dive, jump])
	elif profile.air_jumps > 0:
		keys.append("%s twice: double jump" % jump)
	if profile.dash_speed > 0.0:
		keys.append("%s: dash" % Settings.key_name(&"dash"))
	%Keys.text = "    ".join(keys)
	%Cooldown.modulate.a = 1.0 if player.dash_wait > 0.0 else 0.0
	%Cooldown.value = 1.0 - player.dash_wait / maxf(profile.dash_cooldown, 0.05)
