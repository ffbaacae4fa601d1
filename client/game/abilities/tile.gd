extends "icon.gd"
## An icon with a time over it and a note in its corner: a slot of the bar, or an effect.


## Darkens a share of it, and writes the seconds, if there are any.
func show_time(seconds: float, share := 0.0) -> void:
	%Shade.anchor_top = 1.0 - clampf(share, 0.0, 1.0)
	%Time.text = "" if seconds <= 0.0 else "%dm" % ceili(seconds / 60.0) if seconds > 99.0 else str(ceili(seconds))


func show_note(note: String) -> void:
	%Note.text = note
