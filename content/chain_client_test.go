package content_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/internal/ledger"
	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

var chain = flag.Bool("chain", false, "play the quests to their end in Godot, which takes about six minutes")

// A player is the example client, with a keyboard or a gamepad for its windows.
type player struct {
	*godottest.Puppet
	class string
	// gap and keys are for the puppet's fight.
	gap  float64
	keys string
	// interact and confirm press those controls.
	interact, confirm string
}

// A pair is two players who do each thing at the same time.
type pair [2]player

func (both pair) shows(text string) {
	for _, p := range both {
		p.Shows(text)
	}
}

// walk goes to the place that an expression gives.
func (both pair) walk(place string) {
	for _, p := range both {
		p.Until("Waystone.player.walk_to(%s)", place)
	}
	for _, p := range both {
		p.Until("Waystone.player.position.distance_to(%s) < 1.2", place)
		p.Do("Waystone.player.stop_walking()")
	}
}

// cross walks straight to a point, as through a door that is shut until one comes.
func (both pair) cross(x, z float64) {
	both.start("walk_up_to(Vector3(%v, 0, %v), 0.6)", x, z)
}

// start runs one of the puppet's slow functions in both, and waits for them.
func (both pair) start(format string, args ...any) {
	for _, p := range both {
		p.Do(format, args...)
	}
	both.wait()
}

func (both pair) wait() {
	for _, p := range both {
		p.Until("not is_walking")
	}
}

func marker(name string) string { return fmt.Sprintf("Waystone.position_of(%q)", name) }

func (both pair) arriveIn(zone string) {
	for _, p := range both {
		p.Until("Waystone.zone == %q and is_settled()", zone)
	}
}

func (both pair) engage(titles string, within float64) {
	for _, p := range both {
		p.Do("fight([%s], %v, %v, [%s])", titles, within, p.gap, p.keys)
	}
}

func (both pair) fight(titles string, within float64) {
	both.engage(titles, within)
	both.wait()
}

func (both pair) rest() {
	for _, p := range both {
		p.Until(`Waystone.own.get_component("Vitals").health == 1.0`)
	}
}

func (both pair) greet(name string) {
	both.start("walk_up_to(nearest(%q), 3.6)", name)
	for _, p := range both {
		p.Shows("] Talk to " + name)
		p.Do("%s", p.interact)
	}
}

// press waits for each button in turn to have the focus, and presses it.
func (both pair) press(buttons ...string) {
	for _, p := range both {
		for _, text := range buttons {
			p.Until("focused() == %q", text)
			p.Do("%s", p.confirm)
		}
	}
	for _, p := range both {
		p.Until("focused() != %q", buttons[len(buttons)-1])
	}
}

// wear puts on an item for each.
func (both pair) wear(items ...string) {
	for i, p := range both {
		p.Press("B")
		p.Until("choose(%q)", items[i])
		p.Click("Put on")
		p.Press("B")
	}
}

// Two new characters play from the isle to the end of the chain, in real time.
func TestGodotPlaysTheChainWithTwoPlayers(t *testing.T) {
	if godottest.Need(t); !*chain {
		t.Skip("Godot plays the whole chain only with -chain")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, site := t.Context(), apptest.NewSite(t)
	server, pool := site.Start("serve"), dbtest.Connect(t, site.DatabaseURL)
	portal, err := bots.NewPortal(ctx, pool)
	check(err)
	ids, err := portal.Enrol(ctx, "main", 2, func(i int) (x, z float64) { return 256 - 2*float64(i), 256 })
	check(err)
	both := pair{
		{class: "warrior", gap: 2.4, keys: `"2", "3"`, interact: `tap("E")`, confirm: `tap("Enter")`},
		{class: "ranger", gap: 6, keys: `"1", "3"`, interact: "pad(2)", confirm: "pad(0)"},
	}
	for i := range both {
		_, err := pool.Exec(ctx, `UPDATE characters SET choices = jsonb_build_object('class', $2::text) WHERE id = $1`, ids[i].CharacterID, both[i].class)
		check(err)
		both[i].Puppet = godottest.Start(t)
		pass, err := portal.Play(ctx, ids[i])
		check(err)
		reply, err := json.Marshal(pass)
		check(err)
		both[i].Do(`[Waystone.portal.set("url", %q), Waystone.join(%s)]`, server.Portal, reply)
	}
	both.shows("Maren has a quest")
	both.shows("!\nMaren")
	both[0].Press("P")
	both[0].Do(`app.game.hud.desk.get_node("Party").get_node("%%Name").set("text", %q)`, ids[1].Name)
	both[0].Click("Invite")
	both[1].Press("P")
	both[1].Click("Accept")
	for _, p := range both {
		p.Shows("(leader)")
		p.Press("Escape")
	}

	both.greet("Maren")
	both.press("Quest: A roof of hides", "Accept")
	both.shows("Boar hides: 0/3")
	both.wear("Wooden sword", "Wooden sword")
	for kills := 0; !strings.Contains(both[0].Text(), "Go to Maren") || !strings.Contains(both[1].Text(), "Go to Maren"); kills++ {
		if kills == 12 {
			t.Fatalf("the hides do not come:\n%s\n\n%s", both[0].Text(), both[1].Text())
		}
		both.start(`walk_up_to(nearest_living("Boar"), 2.0)`)
		both.fight(`"Boar"`, 5)
		for _, p := range both {
			p.Do("gather()")
		}
		both.wait()
	}
	both.walk("Waystone.position_of([255, 250])")
	both.shows("?\nMaren")
	both.greet("Maren")
	both.press("Hand in: A roof of hides", "Finish", "Accept")
	both.shows("Go to Hilda, in Millbrook")
	both.wear("Herbalist's charm", "Herbalist's charm")
	both.cross(246, 262)
	both.arriveIn("village")

	toHilda := func() {
		both.walk(marker("inn_front"))
		both.cross(-10, -13)
		both.greet("Hilda")
	}
	outdoors := func() {
		both.walk(marker("inn_hall"))
		both.cross(-10, -7)
	}
	toHilda()
	both.press("Hand in: Word from Millbrook", "Finish")
	both.greet("Hilda")
	both.press("Quest: Boars in the barley", "Accept")
	outdoors()
	both.walk(marker("meadow"))
	both.fight(`"Boar"`, 20)
	both.shows("Go to Hilda, in Millbrook")
	toHilda()
	both.press("Hand in: Boars in the barley", "Choose", "Finish", "Accept")
	both.wear("Iron sword", "Hunting bow")
	both[1].Press("J")
	both[1].Shows("My lodger went down")
	both[1].Press("Escape")
	both.walk(marker("upstairs"))
	both.greet("Piers")
	both.shows("trying on a crown")
	both.press("Goodbye.")
	outdoors()
	both.walk(marker("crypt_steps"))
	both.greet("Garrick")
	both.press("Hand in: What the lodger saw", "Finish", "Accept")
	both.wear("Leather vest", "Leather vest")
	both.walk(marker("crypt_steps"))
	both.cross(30, -23.3)
	both.arriveIn("crypt")

	both.walk(marker("stairs_bottom"))
	both.fight(`"Grave hound"`, 18)
	both.walk("Vector3(12, -3, -15)")
	both.greet("Aldith")
	both.press("Hand in: The way down", "Choose", "Finish", "Accept")
	both.wear("Warden's helm", "Poacher's hat")
	both.walk(marker("ossuary_guards"))
	both.fight(`"Grave hound"`, 16)
	both.rest()
	both.walk("Vector3(-10, -3, -31)")
	both.cross(-8.5, -31)
	both.fight(`"Tomb warden"`, 16)
	both.cross(2, -31)
	both.rest()
	both.engage(`"Barrow King", "Barrow hound"`, 16)
	both.shows("To me, my hounds!")
	both.wait()
	both.shows("Go to Garrick, in Millbrook")
	both.walk(marker("tomb_floor"))
	both.cross(-10, -31)
	both.walk(marker("entrance"))
	both.cross(0, 6.5)
	both.arriveIn("village")
	both.greet("Garrick")
	both.press("Hand in: The Barrow King", "Choose", "Finish")
	both.shows("Keep vigil")

	for i, want := range [][2]string{{"barrow_blade", "Whirlwind"}, {"barrow_bow", "Volley"}} {
		both[i].Shows("You have learned " + want[1])
		if held, err := ledger.Holdings(ctx, pool, ids[i].CharacterID); err != nil || held[want[0]] != 1 {
			t.Errorf("the %s holds %v (%v)", both[i].class, held, err)
		}
	}
}
