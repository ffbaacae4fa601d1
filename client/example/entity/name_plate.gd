extends Marker3D
## The point over an entity's head, and what the HUD is to write there. Hide it to
## have nothing written.

@export var title := ""
## Goes before the title, in brackets.
@export var tag := ""
## Goes under the title.
@export var subtitle := ""
## Goes over the title, large, such as "!".
@export var badge := ""
@export var colour := Color.WHITE
## The share that is left. A bar shows it while it is neither 0 nor 1.
@export_range(0.0, 1.0) var health := 1.0
## The furthest from the camera that it shows.
@export_range(1.0, 200.0, 1.0, "suffix:m") var reach := 40.0
## Gets a place before nearer ones, and at any distance, as a target's should.
@export var is_important := false
