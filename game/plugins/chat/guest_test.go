package chat_test

import (
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
)

func TestALimitedGuestSpeaksEverywhereButToTheWorld(t *testing.T) {
	w := newWorld(t)
	guest, alice := w.Join(gametest.Character{Name: "Guest", Guest: true}), join(w, "Alice")
	guest.Say("world", "one")
	guest.Say("zone", "two")
	w.Settle()
	alice.Say("world", "three")
	w.Settle()
	hears(t, guest, "system: "+game.ErrGuest.Error(), "zone Guest: two", "world Alice: three")
	hears(t, alice, "zone Guest: two", "world Alice: three")
}
