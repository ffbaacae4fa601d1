// A disc or a wedge on a plane of 2 by 2. It is drawn a little toward the camera, so that
// uneven ground does not hide it.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never, skip_vertex_transform;

uniform vec3 colour : source_color = vec3(1.0);
uniform float half_angle = 3.1416;
uniform float rim = 0.04;
uniform float filled = 0.0;
uniform float strength = 1.0;

varying vec2 place;

void vertex() {
	place = VERTEX.xz;
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz * 0.88;
}

void fragment() {
	float reach = length(place);
	float inside = step(reach, 1.0) * step(abs(atan(place.x, -place.y)), half_angle);
	ALBEDO = colour;
	ALPHA = clamp(inside * strength * (0.14 + 0.26 * step(reach, filled) + 0.6 * step(1.0 - rim, reach)), 0.0, 1.0);
}
