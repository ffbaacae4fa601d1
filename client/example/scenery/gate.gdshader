// The swirl inside a portal's arch.
shader_type spatial;
render_mode unshaded, cull_disabled;

uniform vec3 colour : source_color;

void fragment() {
	vec2 at = UV * 2.0 - 1.0;
	float radius = length(at);
	float swirl = 0.5 + 0.5 * sin(3.0 * atan(at.y, at.x) + 11.0 * radius - 2.5 * TIME);
	ALBEDO = mix(colour, vec3(1.0), 0.35 * swirl + 0.5 * smoothstep(0.45, 0.0, radius));
	ALPHA = smoothstep(1.0, 0.9, radius) * (0.7 + 0.25 * swirl);
}
