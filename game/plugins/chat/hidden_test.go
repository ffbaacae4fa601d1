package chat_test

import "testing"

func TestLocalChatDoesNotGiveAHiddenSpeakerAway(t *testing.T) {
	w := newWorld(t)
	ghost, alice, bob := join(w, "Ghost"), join(w, "Alice"), join(w, "Bob")
	ghost.Player().Hide()
	ghost.Player().ShowTo(bob.Player())
	ghost.Say("local", "boo")
	alice.Say("local", "hello")
	w.Settle()
	hears(t, alice, "local Alice: hello")
	hears(t, bob, "local Ghost: boo", "local Alice: hello")
	hears(t, ghost, "local Ghost: boo", "local Alice: hello")
}
