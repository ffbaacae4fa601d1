package terrain

// one is 1.0 in the fixed-point numbers that shape the land.
const one = 1 << 16

// Each use of noise has a layer of its own, so that none resembles another.
const (
	layerHills = iota // and the next three
	layerCoast = iota + 3
	layerPlateau
	layerCliff
	layerForest
	layerTree
	layerTrunk
)

// cornerHeight gives the height of one corner, in 256ths of a metre: rolling
// hills, with plateaus on them, sinking into the sea toward the edge.
func cornerHeight(p Params, column, row int64) int64 {
	at := func(layer, period int64) int64 { return noise(p.Seed, layer, column, row, period) }

	hills := (16*at(layerHills, 56) + 8*at(layerHills+1, 26) + 3*at(layerHills+2, 12) + at(layerHills+3, 5)) / 28

	// A plateau's rim is a cliff in some places and a ramp in others, so there
	// is always a way up.
	sharpness := 3 + 24*ease(3*at(layerCliff, 18)-one-one/4)/one
	plateau := ease(one/2 + (at(layerPlateau, 36)-one*7/10)*sharpness)

	half := int64(p.Size / Spacing / 2)
	fromCentre := ((column-half)*(column-half) + (row-half)*(row-half)) * one / (half * half)
	inland := ease((one - fromCentre - at(layerCoast, 24)/3) * 3 / 2)

	land := (one*3/20 + hills*hills/one*7/10 + plateau*3/20) * inland / one
	return land * int64(p.Height*unitsPerMetre) / one
}

// noise is smooth value noise from 0 to one, whose features are about period
// apart.
func noise(seed uint32, layer, x, z, period int64) int64 {
	column, row := x/period, z/period
	u, v := ease(x%period*one/period), ease(z%period*one/period)
	north := mix(hash(seed, layer, column, row)%one, hash(seed, layer, column+1, row)%one, u)
	south := mix(hash(seed, layer, column, row+1)%one, hash(seed, layer, column+1, row+1)%one, u)
	return mix(north, south, v)
}

func mix(a, b, weight int64) int64 { return (a*(one-weight) + b*weight) / one }

// ease clamps t between 0 and one, and flattens both ends.
func ease(t int64) int64 {
	t = min(max(t, 0), one)
	return t * t / one * (3*one - 2*t) / one
}

// hash gives 32 well-mixed bits. Its multipliers are below 2^31, so that the
// products fit GDScript's signed integers.
func hash(seed uint32, layer, x, z int64) int64 {
	h := seed + uint32(layer*0x3c6ef372+x*0x1b873593+z*0x27d4eb2f)
	h = (h ^ h>>16) * 0x21f0aaad
	h = (h ^ h>>15) * 0x735a2d97
	return int64(h ^ h>>15)
}
