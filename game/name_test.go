package game_test

import (
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game"
)

func TestParseName(t *testing.T) {
	watch, err := game.ParseName(" Night\u3000 Watch ")
	if err != nil || watch.Text != "Night Watch" || watch.PassesForStaff() || !strings.Contains(watch.Key, game.NameKey("T WAT")) {
		t.Fatalf("got %+v, %v", watch, err)
	}
	for _, alike := range []string{"nightwatch", "NIGHT WATCH", "Ni ght Watch", "Ｎight Watch"} {
		if other, err := game.ParseName(alike); err != nil || other.Key != watch.Key && other.Shape != watch.Shape {
			t.Errorf("%q is told apart from %q: %v", alike, watch.Text, err)
		}
	}
	for _, bad := range []string{"", "a", "<b>Owls</b>", "Night Wаtch", "Night \u0301Watch", "Night\u200bWatch", "a b c d e f g h i j k l m", "Owls\x00"} {
		if name, err := game.ParseName(bad); err == nil {
			t.Errorf("%q was taken as %q", bad, name.Text)
		}
	}
	for _, staff := range []string{"GM Team", "The Admin", "Sys tem", "Game Master"} {
		if name, _ := game.ParseName(staff); !name.PassesForStaff() {
			t.Errorf("%q does not pass for staff", staff)
		}
	}
}

func FuzzParseName(f *testing.F) {
	f.Add("Night  Watch")
	f.Add("ジョン・スミス\u3000団")
	f.Fuzz(func(t *testing.T, s string) {
		if name, err := game.ParseName(s); err == nil {
			if again, err := game.ParseName(name.Text); err != nil || again != name {
				t.Errorf("%q gave %+v, and that gave %+v, %v", s, name, again, err)
			}
		}
	})
}
