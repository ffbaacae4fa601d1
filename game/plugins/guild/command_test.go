package guild

import (
	"strings"
	"testing"
)

func FuzzParseLot(f *testing.F) {
	for _, seed := range []string{"gold 5", "5 boar hide", "#12", "1 2 3", "gold 99999999999999999999", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, args string) {
		typed, got := strings.Fields(args), parseLot(args)
		words := strings.Fields(got.Item)
		if counted := len(words) == len(typed)-1 && len(words) > 0; !counted && (len(words) != len(typed) || got.Count != 1) {
			t.Errorf("%q gave %+v", args, got)
		}
	})
}
