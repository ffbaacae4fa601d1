extends Node
## Shows the features that a player has chosen. An option's colour is the dye of its
## feature's name, and the feature hair_style names the hair.

## By feature. The synchronizer sets it.
var options := {}:
	set(value):
		options = value
		var features: Dictionary = Waystone.content.get("appearance", {})
		var dyes := {}
		for feature: String in options:
			var colour: String = features.get(feature, {}).get("options", {}).get(options[feature], {}).get("color", "")
			if colour:
				dyes[feature] = Color(colour)
		get_parent().figure.outfit.dyes = dyes
		get_parent().figure.outfit.hair_style = options.get("hair_style", "")
