package terrain

const (
	// The ground is divided into square plots of this many metres, each with at
	// most one tree.
	plot = 8
	// A trunk's centre keeps this far from the edge of its plot. Whoever touches
	// it therefore stands in that plot, and collision looks at one tree.
	plotMargin = 2

	// Trees grow this far above the sea, on ground no steeper than this.
	treeLine  = 1.0
	treeSlope = 0.6
)

// A Tree is a solid, upright trunk, too tall to jump over.
type Tree struct {
	X, Z, Radius float64
}

// A trunk is a Tree in 64ths of a metre, measured within the plot's margin. A
// radius of 0 is no tree.
type trunk struct{ x, z, radius uint8 }

func (t *Terrain) plant() {
	plots := t.params.Size / plot
	t.trees = make([]trunk, plots*plots)
	density := int64(t.params.Trees * one)
	for i := range t.trees {
		column, row := i%plots, i/plots
		seed, x, z := t.params.Seed, int64(column), int64(row)
		// Woods and meadows: the chance of a tree varies from place to place.
		chance := density * (one/8 + 2*ease(2*noise(seed, layerForest, x, z, 7)-one/2)) / one
		if hash(seed, layerTree, x, z)%one >= chance {
			continue
		}
		bits := hash(seed, layerTrunk, x, z)
		candidate := trunk{x: uint8(bits), z: uint8(bits >> 8), radius: 16 + uint8(bits>>16&15)}
		tree := candidate.in(column, row)
		height, slopeX, slopeZ := t.Surface(tree.X, tree.Z)
		if height >= t.params.Water+treeLine && float64(slopeX*slopeX)+float64(slopeZ*slopeZ) <= treeSlope*treeSlope {
			t.trees[i] = candidate
		}
	}
}

func (k trunk) in(column, row int) Tree {
	return Tree{
		X:      sixtyFourths((column*plot+plotMargin)*64 + int(k.x)),
		Z:      sixtyFourths((row*plot+plotMargin)*64 + int(k.z)),
		Radius: sixtyFourths(int(k.radius)),
	}
}

func sixtyFourths(n int) float64 { return float64(float64(n) / 64) }

// TreeNear returns the only tree whose trunk can be within 1.5 m of a point, if
// there is one. It may well be farther.
func (t *Terrain) TreeNear(x, z float64) (Tree, bool) {
	if !t.Contains(x, z) {
		return Tree{}, false
	}
	plots := t.params.Size / plot
	column, row := min(int(x)/plot, plots-1), min(int(z)/plot, plots-1)
	k := t.trees[row*plots+column]
	if k.radius == 0 {
		return Tree{}, false
	}
	return k.in(column, row), true
}
