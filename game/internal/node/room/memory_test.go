package room

import "testing"

func TestOnlyACrowdWithASmallHeapCollectsLessOften(t *testing.T) {
	for name, c := range map[string]struct {
		players int
		live    uint64
		want    int
	}{
		"a few players":     {crowdPlayers - 1, headroom / 4, 100},
		"a crowd":           {crowdPlayers, headroom / 4, 400},
		"a large heap":      {crowdPlayers, 2 * headroom, 100},
		"no collection yet": {crowdPlayers, 0, 100},
	} {
		if got := gcPercent(c.players, c.live); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
