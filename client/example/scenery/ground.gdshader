// Flat-shaded ground, coloured by height and slope.
shader_type spatial;
render_mode specular_disabled;

#include "noise.gdshaderinc"

uniform vec3 sand : source_color;
uniform vec3 grass : source_color;
uniform vec3 rock : source_color;
uniform vec3 peak : source_color;
uniform vec3 water : source_color;
uniform float water_level;
uniform float snow_line;

varying vec3 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	NORMAL = vec3(0.0, 1.0, 0.0);
}

void fragment() {
	NORMAL = normalize(cross(dFdy(VERTEX), dFdx(VERTEX)));
	NORMAL *= sign(dot(NORMAL, -VERTEX));
	float upright = (INV_VIEW_MATRIX * vec4(NORMAL, 0.0)).y;

	vec2 cell = place.xz / 2.0;
	float facet = scatter(floor(cell) + 71.0 * step(1.0, fract(cell.x) + fract(cell.y)));
	float meadow = 0.65 * smooth_noise(place.xz / 23.0) + 0.35 * smooth_noise(place.xz / 5.0);
	float above = place.y - water_level;

	vec3 colour = grass * mix(vec3(0.66, 0.76, 0.86), vec3(1.3, 1.02, 0.85), smoothstep(0.15, 0.85, meadow));
	colour = mix(sand * 0.85, colour, smoothstep(0.7, 1.1, above - 0.7 * meadow));
	colour = mix(colour, peak, smoothstep(0.0, 1.5, place.y - snow_line - 4.0 * meadow));
	// Rock begins about where a slope becomes too steep to climb.
	colour = mix(rock, colour, smoothstep(0.72, 0.82, upright));
	colour *= 0.965 + 0.07 * facet;

	colour = mix(colour, water * 0.7, smoothstep(0.0, 3.0, -above));
	float surf = 0.05 * sin(TIME * 1.3 + meadow * 14.0);
	colour = mix(colour, mix(water, vec3(1.0), 0.8), smoothstep(0.07, 0.02, abs(above - surf)));
	ALBEDO = colour;
}
