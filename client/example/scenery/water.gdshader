// A flat sea whose ripples are only in its normals.
shader_type spatial;
render_mode cull_disabled, depth_draw_always;

#include "noise.gdshaderinc"

uniform vec3 water : source_color;
uniform vec3 horizon : source_color;

varying vec3 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	vec2 ripple = vec2(
		smooth_noise(place.xz * 0.6 + TIME * 0.45) + smooth_noise(place.zx * 1.7 - TIME * 0.6),
		smooth_noise(place.xz * 0.5 - TIME * 0.35 + 40.0) + smooth_noise(place.zx * 1.9 + TIME * 0.5)) - 1.0;
	// Far ripples are smaller than a pixel, and would only sparkle.
	ripple *= 0.2 / (1.0 + length(VERTEX) * 0.02);
	NORMAL = normalize((VIEW_MATRIX * vec4(ripple.x, 1.0, ripple.y, 0.0)).xyz);
	float grazing = pow(1.0 - abs(dot(NORMAL, VIEW)), 5.0);
	ALBEDO = mix(water, horizon, 0.35 * grazing);
	ALPHA = mix(0.55, 0.95, grazing);
	ROUGHNESS = 0.22;
	SPECULAR = 0.35;
}
