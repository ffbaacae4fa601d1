// Stones, planks or tiles, laid by their place in the world so that no mesh needs UVs.
shader_type spatial;
render_mode specular_disabled;

#include "res://example/scenery/noise.gdshaderinc"

uniform vec3 colour : source_color;
// The length and the height of one block, in metres.
uniform vec2 block = vec2(0.8, 0.4);
uniform float joint = 0.02;
// How much blocks differ, and how much wider patches do.
uniform float variety = 0.2;
uniform float patches = 0.2;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(MODEL_NORMAL_MATRIX * NORMAL);
}

void fragment() {
	vec2 at = (facing.y > 0.9 ? place.xz : vec2(facing.x > facing.z ? place.z : place.x, place.y)) + 0.013;
	vec2 cell = at / block;
	cell.x += scatter(vec2(floor(cell.y), 7.0));
	vec2 edge = (0.5 - abs(fract(cell) - 0.5)) * block;
	// Far joints are thinner than a pixel, and fade.
	float blur = max(length(fwidth(at)), 0.001);
	float gap = (1.0 - smoothstep(joint - blur, joint + blur, min(edge.x, edge.y))) * min(joint / blur, 1.0);
	float wide = 0.65 * smooth_noise(at / 6.0) + 0.35 * smooth_noise(at / 1.3);
	ALBEDO = colour * (1.0 + variety * (scatter(floor(cell)) - 0.5) + patches * (wide - 0.5)) * (1.0 - 0.35 * gap);
}
