// Draws a model of art/make_figures.gd in one pass. A vertex has its own colour, or else
// UV.x chooses a dye and UV.y is its brightness. One whose alpha is 0 glows.
shader_type spatial;

uniform vec3 skin : source_color;
uniform vec3 hair : source_color;
uniform vec3 tint : source_color;

varying vec3 paint;
varying float glow;

void vertex() {
	int dye = int(round(UV.x * 4.0));
	// glTF's colours are linear, but the Compatibility renderer wants sRGB.
	vec3 own = pow(COLOR.rgb, vec3(OUTPUT_IS_SRGB ? 1.0 / 2.2 : 1.0));
	// What faces down is darker, which gives it shape under a flat ambient light.
	float shade = 0.92 + 0.13 * NORMAL.y;
	if (dye != 0) {
		shade *= UV.y * 2.0;
	}
	glow = 1.0 - COLOR.a;
	paint = dye == 0 ? own : (dye == 1 ? skin : (dye == 2 ? hair : tint));
	paint = min(paint * pow(mix(shade, 1.0, glow), OUTPUT_IS_SRGB ? 1.0 : 2.2), 1.0);
}

void fragment() {
	ALBEDO = paint * (1.0 - glow);
	EMISSION = paint * glow;
	ROUGHNESS = 0.85;
	SPECULAR = 0.2;
}
