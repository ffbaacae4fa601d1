// A gradient with a sun and still clouds. Moving ones would have Godot redraw
// the sky's reflections in every frame.
shader_type sky;

#include "noise.gdshaderinc"

uniform vec3 zenith : source_color;
uniform vec3 horizon : source_color;
uniform vec3 fog : source_color;
uniform vec3 sun : source_color;
uniform vec3 to_sun;

void sky() {
	float up = max(EYEDIR.y, 0.0);
	vec3 colour = mix(zenith, horizon, pow(1.0 - up, 3.5));
	float facing = max(dot(EYEDIR, to_sun), 0.0);
	colour += sun * (0.22 * pow(facing, 12.0) + smoothstep(0.9988, 0.9993, facing));

	vec2 at = EYEDIR.xz / (up + 0.18) * 1.6 + 20.0;
	float cloud = 0.55 * smooth_noise(at) + 0.3 * smooth_noise(at * 2.3) + 0.15 * smooth_noise(at * 5.9);
	colour = mix(colour, mix(horizon, sun, 0.75), 0.85 * smoothstep(0.56, 0.76, cloud) * smoothstep(0.02, 0.2, up));
	COLOR = mix(fog, colour, smoothstep(0.0, 0.07, up));
}
