extends SceneTree
## Synthesises the sounds beside this script:
##
##     godot --headless --path client --script res://example/sounds/make_sounds.gd
##
## They are resources, which need no import, so a fresh clone runs without the editor.

const _RATE := 11025
const _RESOURCE := """[gd_resource type="AudioStreamWAV" format=4]

[resource]
data = PackedByteArray("%s")
format = 1
mix_rate = %d
"""

var _chance := RandomNumberGenerator.new()
var _smoothed := 0.0


func _initialize() -> void:
	_save("click", 0.04, func(t: float) -> float: return _bell(t, 1300.0, 110.0))
	_save("step", 0.1, func(t: float) -> float: return (_noise(0.25) + 0.4 * _sweep(t, 110.0, -300.0)) * exp(-t * 40.0))
	_save("jump", 0.16, func(t: float) -> float: return (_sweep(t, 170.0, 1100.0) + _noise(0.3)) * exp(-t * 18.0))
	_save("swing", 0.22, func(t: float) -> float: return _noise(0.15 + 2.5 * t) * pow(sin(PI * t / 0.22), 3.0))
	_save("hit", 0.2, func(t: float) -> float: return _sweep(t, 170.0, -550.0) * exp(-t * 20.0) + _noise(0.7) * exp(-t * 45.0))
	_save("cast", 0.4, func(t: float) -> float:
		return (_sweep(t, 330.0, 1200.0) + _sweep(t, 497.0, 1700.0) + _noise(0.5)) * sin(PI * t / 0.4) * exp(-t * 4.0))
	_save("pickup", 0.28, func(t: float) -> float: return _bell(t, 988.0, 22.0) + _bell(t - 0.07, 1319.0, 18.0))
	_save("chime", 0.8, func(t: float) -> float:
		return _bell(t, 523.3, 7.0) + _bell(t - 0.11, 659.3, 7.0) + _bell(t - 0.22, 784.0, 6.0))
	quit()


# [param wave] gives the sample at a time in seconds, at any scale.
func _save(sound: String, seconds: float, wave: Callable) -> void:
	_chance.seed = 1
	_smoothed = 0.0
	var samples := PackedFloat64Array()
	var peak := 0.0
	for i: int in int(seconds * _RATE):
		var t := float(i) / _RATE
		# Both ends are eased, or they would click.
		samples.append(wave.call(t) * minf(t / 0.002, 1.0) * minf((seconds - t) / 0.02, 1.0))
		peak = maxf(peak, absf(samples[i]))
	var data := PackedByteArray()
	data.resize(samples.size() * 2)
	for i: int in samples.size():
		data.encode_s16(i * 2, roundi(samples[i] / peak * 29000.0))
	var file := FileAccess.open("res://example/sounds/%s.tres" % sound, FileAccess.WRITE)
	file.store_string(_RESOURCE % [Marshalls.raw_to_base64(data), _RATE])


# The lower [param brightness] is, from 1 to 0, the duller the noise.
func _noise(brightness: float) -> float:
	_smoothed = lerpf(_smoothed, _chance.randf_range(-1.0, 1.0), brightness)
	return _smoothed


# A tone that changes by [param rise] hertz a second.
func _sweep(t: float, hertz: float, rise: float) -> float:
	return sin(TAU * (hertz + rise * t / 2.0) * t)


func _bell(t: float, hertz: float, decay: float) -> float:
	return (sin(TAU * hertz * t) + 0.25 * sin(TAU * hertz * 2.01 * t)) * exp(-t * decay) if t > 0.0 else 0.0
