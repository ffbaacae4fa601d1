package clienttest

import "testing"

func TestGodotShowsAPartyAndFriends(t *testing.T) {
	r := serve(t)
	c := r.client()
	c.paste(r.hero("Alice").pass())
	c.Shows("Party [P]")
	bob := r.bot("Bob")
	r.check(bob.Say("local", "/party invite Alice"))
	r.check(bob.Say("local", "/friend add Alice"))

	c.Press("P")
	c.Shows("Bob\nInvites you")
	c.Click("Accept")
	c.Shows("Bob (leader)\nWaystone Isle\nLevel 1")
	c.Press("Escape")
	c.Shows("Bob\n100 / 100")

	c.Click("Friends [O]")
	c.Shows("Bob\nAsks to be your friend")
	c.Click("Accept")
	c.Shows("Bob\nWaystone Isle\nWhisper")
	bob.Close()
	c.Shows("Bob\nOffline\nRemove")
	c.Click("Block")
	c.Shows("Bob\nBlocked")

	c.Press("P")
	c.Click("Take the lead")
	c.Shows("Alice (leader)")
	c.Click("Leave the party")
	c.Shows("You are not in a party.")
}
