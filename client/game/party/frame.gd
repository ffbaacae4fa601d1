extends PanelContainer
## One member's health, and where they are if that is elsewhere.

const PluginWindow := preload("../plugin_window.gd")


func show_member(member: String, zone: String) -> void:
	%Name.text = member
	%Place.text = PluginWindow.zone_name(zone) if zone else "Offline"
	%Place.visible = zone != Waystone.zone


## A [param max_health] of 0 means that it is not known.
func show_health(health: int, max_health: int) -> void:
	%Health.value = float(health) / max_health if max_health > 0 else 0.0
	%Numbers.text = "%d / %d" % [health, max_health] if max_health > 0 else ""
