extends RefCounted
## What a part is coloured with. It goes into the vertices, as figure.gdshader reads it,
## so that a whole model is one surface.

const Paint := preload("paint.gd")

## The game replaces the colour of a dyed part with one of its own.
enum Dye { NONE, SKIN, HAIR, TINT }

const _UNDYED: Array[Color] = [Color.WHITE, Color("d6a67e"), Color("4d301c"), Color("8a94a6")]

var colour: Color
var dye := Dye.NONE
var shade := 1.0


static func plain(html: String) -> Paint:
	var made := Paint.new()
	made.colour = Color(html)
	return made


## It shines in the dark.
static func glowing(html: String) -> Paint:
	var made := plain(html)
	made.colour.a = 0.0
	return made


static func skin(brightness := 1.0) -> Paint:
	return _dyed(Dye.SKIN, brightness)


static func hair(brightness := 1.0) -> Paint:
	return _dyed(Dye.HAIR, brightness)


## The main colour: of a tunic, a hide or a blade.
static func tint(brightness := 1.0) -> Paint:
	return _dyed(Dye.TINT, brightness)


## Sets the attributes of the next vertices.
func apply(surface: SurfaceTool) -> void:
	surface.set_color(colour.srgb_to_linear())
	surface.set_uv(Vector2(dye / 4.0, shade / 2.0))


static func _dyed(with: Dye, brightness: float) -> Paint:
	var made := Paint.new()
	made.dye = with
	made.shade = brightness
	made.colour = Color((_UNDYED[with] * brightness).clamp(), 1.0)
	return made
