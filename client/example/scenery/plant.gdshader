// Flat-shaded wood, leaves and grass, which lean with the wind.
shader_type spatial;
render_mode specular_disabled, cull_disabled;

#include "noise.gdshaderinc"

uniform vec3 colour : source_color;
// Metres of sway for each metre of height.
uniform float sway;
// Grass is lit as the ground is, so that it does not speckle the meadow.
uniform bool lit_as_ground;

varying float tint;
varying float height;

void vertex() {
	vec2 root = MODEL_MATRIX[3].xz;
	tint = scatter(root);
	height = VERTEX.y;
	if (lit_as_ground) {
		NORMAL = vec3(0.0, 1.0, 0.0);
	}
	VERTEX.x += sway * VERTEX.y * sin(TIME * 1.4 + root.x * 0.2 + root.y * 0.13);
}

void fragment() {
	vec3 facet = normalize(cross(dFdy(VERTEX), dFdx(VERTEX)));
	NORMAL = lit_as_ground ? VIEW_MATRIX[1].xyz : facet * sign(dot(facet, -VERTEX));
	ALBEDO = colour * mix(vec3(0.85, 0.92, 0.95), vec3(1.3, 1.15, 0.85), tint);
	if (lit_as_ground) {
		ALBEDO *= 0.72 + 0.8 * height;
	}
}
