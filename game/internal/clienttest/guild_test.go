package clienttest

import (
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestGodotShowsAGuild(t *testing.T) {
	r := serve(t)
	c := r.client()
	alice := r.hero("Alice")
	c.paste(alice.pass())
	c.Shows("Guild [G]")
	r.site.Admin(r.server).Must("PATCH", "/characters/"+alice.ID, apptest.JSON{"grant": apptest.JSON{"gold": 500}}, nil)
	bob := r.bot("Bob")
	r.check(bob.Say("local", "/guild create Night Owls"))
	r.check(bob.Say("local", "/guild invite Alice"))
	r.check(bob.Say("local", "/guild motd Meet at the [b]crypt[/b]"))

	c.Press("G")
	c.Shows("Night Owls\nInvites you")
	c.Click("Accept")
	c.Shows("[Night Owls] Bob")
	c.Shows("Meet at the [b]crypt[/b]\nMembers")
	c.Shows("Bob\nLeader  ·  level 1  ·  Waystone Isle")

	r.check(bob.Say("local", "/guild leader Alice"))
	c.Shows("Night Owls  ·  Leader")
	c.Click("Demote")
	c.Shows("Bob\nMember")
	c.Click("Bank")
	c.Click("Deposit gold")
	c.Shows("1 gold\nWithdraw")
	c.Click("Withdraw")
	c.Shows("You withdraw 1 gold.")
	c.Click("Log")
	c.Shows("Alice deposited 1 gold.")
}
