// Noise for looks only. Nothing that the server must agree on comes from here.

float scatter(vec2 p) {
	vec3 q = fract(p.xyx * vec3(0.1031, 0.1030, 0.0973));
	q += dot(q, q.yzx + 33.33);
	return fract((q.x + q.y) * q.z);
}

float smooth_noise(vec2 p) {
	vec2 cell = floor(p);
	vec2 t = smoothstep(0.0, 1.0, fract(p));
	return mix(
		mix(scatter(cell), scatter(cell + vec2(1.0, 0.0)), t.x),
		mix(scatter(cell + vec2(0.0, 1.0)), scatter(cell + vec2(1.0, 1.0)), t.x),
		t.y);
}
