// Colours a level's floors by their height, which is in UV.x. UV.y is 1 for water.
shader_type canvas_item;

uniform vec3 ground : source_color = vec3(0.62, 0.6, 0.52);
uniform vec3 water : source_color = vec3(0.2, 0.45, 0.65);
// Floors that are more metres than this over the character's are left out.
uniform float headroom = 2.6;
uniform float feet;

void fragment() {
	float over = UV.x - feet;
	if (over > headroom) {
		discard;
	}
	COLOR = vec4(mix(ground * clamp(1.0 + 0.12 * over, 0.45, 1.25), water, UV.y), 1.0);
}
