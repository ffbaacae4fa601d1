// Colours a texture of heights over the sea, lit from the north-west.
shader_type canvas_item;

uniform vec3 water : source_color;
uniform vec3 sand : source_color;
uniform vec3 grass : source_color;
uniform vec3 rock : source_color;

void fragment() {
	float height = texture(TEXTURE, UV).r;
	vec2 rise = vec2(
		texture(TEXTURE, UV + vec2(TEXTURE_PIXEL_SIZE.x, 0.0)).r,
		texture(TEXTURE, UV + vec2(0.0, TEXTURE_PIXEL_SIZE.y)).r) - height;
	vec3 land = mix(sand, grass, smoothstep(1.0, 2.0, height));
	land = mix(land, rock, smoothstep(2.5, 4.0, length(rise)));
	land *= 0.9 + clamp((rise.x + rise.y) * 0.1, -0.3, 0.25);
	vec3 sea = water * (1.0 + 0.08 * max(height, -4.0));
	COLOR = vec4(mix(sea, land, smoothstep(-0.1, 0.1, height)), 1.0);
}
