package room

import "testing"

func TestOnlyACrowdWithASmallHeapCollectsLessOften(t *testing.T) {
	for name, c := range map[string]struct {
		players int
		live    uint64
		want    int
	}{
		"a few players": {crowdPlayers - 1, playerHeadroom, 100},
		"a small crowd": {crowdPlayers, crowdPlayers * playerHeadroom / 4, 400},
		"a large crowd": {100_000, maxHeadroom / 4, 400},
		"a large heap":  {100_000, 2 * maxHeadroom, 100},
	} {
		if got := gcPercent(c.players, c.live); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
