package leveltest

import (
	"math"
	"math/rand/v2"
	"slices"
)

// House returns the shapes of a house 8 m square round the origin, with a doorway
// toward +Z, and stairs to an upper floor 3 m up.
func House() [][]Face {
	shapes := [][]Face{
		Box(V(-4, -1, -4), V(4, 0, 4)),
		Box(V(-4, 0, -4), V(4, 6, -3.8)), Box(V(-4, 0, -3.8), V(-3.8, 6, 4)), Box(V(3.8, 0, -3.8), V(4, 6, 4)),
		Box(V(-3.8, 0, 3.8), V(-0.8, 6, 4)), Box(V(0.8, 0, 3.8), V(3.8, 6, 4)), Box(V(-0.8, 2.2, 3.8), V(0.8, 6, 4)),
		Box(V(-3.8, 2.8, -2), V(3.8, 3, 3.8)), Box(V(2, 2.8, -3.8), V(3.8, 3, -2)),
		Box(V(-4.3, 6, -4.3), V(4.3, 6.2, 4.3)),
	}
	for i := range 12 {
		x := -2 + float64(i)/3
		shapes = append(shapes, Box(V(x, 0, -3.8), V(x+1.0/3, float64(i+1)/4, -2)))
	}
	return shapes
}

// Town returns uneven ground round the origin, with a house on each of its blocks
// by blocks squares of 16 m. With 16 blocks it has 100,352 triangles.
func Town(blocks int) *Builder {
	const block = 16
	random := rand.New(rand.NewPCG(1, 1))
	b := new(Builder).Shape(HeightMap(blocks*block/2, 2, func(x, z float64) float64 {
		return 0.15*math.Sin(x/3)*math.Cos(z/4) - 0.2
	})...)
	centre := func(i int) float64 { return (float64(i) + 0.5 - float64(blocks)/2) * block }
	for i := range blocks * blocks {
		yaw := 2 * math.Pi * random.Float64()
		for _, shape := range House() {
			b.Shape(Transform(shape, 0, yaw, V(centre(i%blocks), 0, centre(i/blocks)))...)
		}
	}
	return b
}

// Rubble returns a walled yard 24 m square round the origin, with rough ground,
// tilted boxes that overlap, walls with no thickness and a pond.
func Rubble(seed uint64) *Builder {
	random := rand.New(rand.NewPCG(seed, 1))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	roughness := between(0, 2)
	heights := map[[2]float64]float64{}
	b := new(Builder).Shape(HeightMap(18, 1.5, func(x, z float64) float64 {
		if _, ok := heights[[2]float64{x, z}]; !ok {
			heights[[2]float64{x, z}] = between(-roughness, 0)
		}
		return heights[[2]float64{x, z}]
	})...)
	fence := Quad(V(-13, -3, 12), V(-13, 30, 12), V(13, 30, 12), V(13, -3, 12))
	for side := range 4 {
		b.Shape(Transform(slices.Clone(fence), 0, float64(side)*math.Pi/2, V(0, 0, 0))...)
	}
	for i := range 40 {
		half := V(between(0.05, 2), between(0.05, 1.2), between(0.05, 2))
		shape, pitch := Box(half.Scale(-1), half), between(0, math.Pi)
		if i%4 == 0 {
			shape = shape[:2]
		}
		if i%3 == 0 {
			pitch = 0
		}
		b.Shape(Transform(shape, pitch, between(0, math.Pi), V(between(-11, 11), between(-1, 2), between(-11, 11)))...)
	}
	return b.Water(V(-12, -3, -12), V(-6, 0.5, -6))
}
