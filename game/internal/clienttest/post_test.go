package clienttest

import (
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestGodotUsesTheMailAndTheMarket(t *testing.T) {
	r := serve(t)
	useMailAndMarket(r, r.client(), func(string) {})
}

func useMailAndMarket(r *realm, c client, look func(name string)) {
	admin, alice, bob := r.site.Admin(r.server), r.hero("Alice"), r.hero("Bob")
	var gift struct{ ID string }
	for _, h := range []hero{alice, bob} {
		admin.Must("POST", "/characters/"+h.ID+"/mail", apptest.JSON{
			"subject": "[b]Sorry[/b]", "text": "For the outage.", "items": apptest.JSON{"gold": 100, "iron_sword": 2},
		}, &gift)
	}
	bob.api.Must("POST", "/characters/"+bob.ID+"/mail/"+gift.ID+"/take", nil, nil)
	bob.api.Must("POST", "/characters/"+bob.ID+"/listings", apptest.JSON{"item": "iron_sword", "count": 1, "price": 40}, nil)

	c.paste(alice.pass())
	c.Shows("Mail (1) [M]")
	c.Press("M")
	c.Shows("[b]Sorry[/b]\nNew. [Staff], with goods")
	c.Click("Open")
	c.Shows("Enclosed: 2 Iron sword")
	look("letter")
	c.Click("Take all")
	c.Shows("Delete")
	c.Click("Back")
	c.Click("Write a letter")
	c.Until(`choose("Iron sword")`)
	c.Click("Enclose")
	c.Do(`app.find_child("To", true, false).set("text", "Bob")`)
	c.Do(`app.find_child("Subject", true, false).set("text", "A sword")`)
	look("write")
	c.Click("Send")
	c.Shows("Your letter to Bob is sent.")

	c.Press("N")
	c.Shows("1 Iron sword for 40 gold\nFrom Bob")
	look("market")
	c.Click("Buy")
	c.Click("Really?")
	c.Shows("You buy 1 Iron sword for 40 gold.")
	c.Click("Sell")
	c.Until(`choose("Iron sword")`)
	c.Click("Choose")
	c.Shows("1 sold at 40 to 40")
	c.Click("Put up for sale")
	c.Shows("for 1 gold\nFrom Alice")
	look("sell")
	c.Click("Take back")
	c.Shows("You have nothing for sale.")
}
