package clienttest

import (
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestGodotShowsAMagesSheetAndHelmet(t *testing.T) {
	r := serve(t)
	alice := r.hero("Alice")
	alice.api.Must("POST", "/characters", apptest.JSON{"name": "Morgan", "choices": apptest.JSON{"class": "mage"}}, &alice)
	c := r.client()
	c.paste(alice.pass())
	c.Shows("Mana  100 / 100")
	c.Press("K")
	c.Shows("Morgan, Mage\nLevel 1, with 100 experience to the next\nHealth\n80 / 80\nMana\n100 / 100\nStrength\n6")
	c.Shows("Damage\n3.5")

	r.site.Admin(r.server).Must("PATCH", "/characters/"+alice.ID, apptest.JSON{
		"choices": apptest.JSON{"class": "ranger"}, "grant": apptest.JSON{"leather_cap": 1},
	}, nil)
	c.Shows("Morgan, Ranger")
	c.Shows("Stamina  ")
	c.Press("B")
	c.Until(`choose("Leather cap\n+10 health, +5 armor, worth 5 gold")`)
	c.Click("Put on")
	c.Until(`get_first_node_in_group("bag").Items.worn_by(Waystone.own) == {"head": "leather_cap"}`)
	c.Shows("Armor\n5")
}
