package content_test

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/party"
	"github.com/waystone-mmo/waystone/game/plugins/quests"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const secondPhase = `The Barrow King: "To me, my hounds!"`

// A hero plays with nothing but a client's inputs, actions and calls. They never dodge.
type hero struct {
	*gametest.Client
	// reach is how near they stand to fight, and attacks what they try, in order.
	reach   float64
	attacks []string
	way     []game.Vec3
}

var tactics = map[string]hero{
	"warrior": {reach: 2.5, attacks: []string{"war_cry", "cleave"}},
	"mage":    {reach: 7, attacks: []string{"fireball"}},
}

// A band is heroes who keep together.
type band struct {
	*gametest.World
	t      *testing.T
	fights *combat.Service
	quests *quests.Service
	heroes []*hero
}

func newBand(t *testing.T, start gametest.Character, classes ...string) *band {
	b := &band{t: t}
	more := []game.Plugin{party.Plugin(), probe(combat.ID, &b.fights), probe(quests.ID, &b.quests)}
	b.World = gametest.New(t, gametest.Config{Plugins: append(plugins(), more...), Content: os.DirFS("."), Database: true})
	for _, class := range classes {
		h := tactics[class]
		start.Name, start.Choices = "The"+class, map[string]string{"class": class}
		h.Client = b.Join(start)
		b.heroes = append(b.heroes, &h)
	}
	for _, h := range b.heroes[1:] {
		b.Settle()
		b.heroes[0].Say("local", "/party invite "+h.Player().Name())
		b.Settle()
		h.Say("local", "/party accept")
	}
	b.Settle()
	return b
}

// head takes a step toward a place, and reports whether h is within gap of it, and sees it.
func (h *hero) head(to game.Vec3, gap float64) bool {
	z, at := h.Player().Zone(), h.Player().Position()
	if at.Distance(to) <= gap && combat.Visible(z, at, to) {
		h.way = nil
		h.Walk(game.Vec3{})
		return true
	}
	if len(h.way) == 0 || h.way[len(h.way)-1].Distance(to) > 2 {
		var err error
		if h.way, err = z.Path(at, to); errors.Is(err, game.ErrBusy) {
			return false
		} else if len(h.way) == 0 { // A door is shut until they come to it.
			h.way = []game.Vec3{to}
		}
	}
	step := h.way[0].Sub(at)
	if step.Y = 0; step.Length() < 0.2 {
		h.way = h.way[1:]
	}
	h.Walk(step)
	return false
}

// until steps the world until each has done, and reports whether they have within the time.
func (b *band) until(limit time.Duration, act func(*hero) (done bool)) bool {
	for range limit / game.Tick {
		all := true
		for _, h := range b.heroes {
			all = act(h) && all
		}
		if all {
			return true
		}
		b.Step()
	}
	return false
}

// walk takes all to a marker, and fights whatever attacks them on the way.
func (b *band) walk(marker string) {
	b.t.Helper()
	to, _ := b.heroes[0].Player().Zone().Marker(marker)
	b.walkTo(to.Position, 1)
}

func (b *band) walkTo(to game.Vec3, gap float64) {
	b.t.Helper()
	if !b.until(2*time.Minute, func(h *hero) bool { return !b.defend(h) && h.head(to, gap) }) {
		b.t.Fatalf("stuck at %v on the way to %v", b.heroes[0].Player().Position(), to)
	}
}

func (b *band) travel(portal, zone string) {
	b.t.Helper()
	b.walk(portal)
	if !b.until(5*time.Second, func(h *hero) bool { return h.Player().Zone().ID() == zone }) {
		b.t.Fatalf("the portal %s does not lead to %s", portal, zone)
	}
}

// defend has h attack the newest monster that is in a fight, and reports whether there is one.
func (b *band) defend(h *hero) bool {
	foes := slices.DeleteFunc(h.Player().Zone().Near(h.Player().Position(), 20, nil), func(e game.Entity) bool { return b.fights.Target(e) == nil })
	if len(foes) > 0 {
		b.attack(h, slices.MaxFunc(foes, func(x, y game.Entity) int { return cmp.Compare(x.ID(), y.ID()) }))
	}
	return len(foes) > 0
}

func (b *band) attack(h *hero, foe game.Entity) {
	if b.fights.Health(h.Player()) < 0.4 && h.Player().Holding("healing_draught") > 0 {
		h.Call(rpc.Bag, "use", "healing_draught")
	}
	if !h.head(foe.Position(), h.reach) {
		return
	}
	for _, friend := range b.heroes {
		if b.fights.Health(friend.Player()) < 0.6 {
			_ = useAbility(h.Client, "mend", friend.Player())
		}
	}
	for _, id := range h.attacks {
		_ = useAbility(h.Client, id, foe)
	}
	_ = h.Act(gametest.Action{Name: combat.AttackAction, Aim: foe.Position().Sub(h.Player().Position())})
}

// rest ends any fight, and waits for full health.
func (b *band) rest() {
	b.until(time.Minute, func(h *hero) bool {
		return !b.defend(h) && h.head(h.Player().Position(), 1) && b.fights.Health(h.Player()) == 1
	})
}

// slay fights the nearest monster of this name, and reports whether all survive it.
func (b *band) slay(name string) bool {
	foe := nearest(b.heroes[0].Client, func(e game.Entity) bool { return e.Name() == name && b.fights.Alive(e) })
	fallen, began := false, foe.Zone().Now()
	b.until(3*time.Minute, func(h *hero) bool {
		if fallen = fallen || !b.fights.Alive(h.Player()); !b.defend(h) && b.fights.Alive(foe) {
			b.attack(h, foe)
		}
		return fallen || !b.fights.Alive(foe)
	})
	b.t.Logf("after %v, %s has %.0f%% of its health, and the first hero %.0f%% and %d potions", foe.Zone().Now()-began, name,
		100*b.fights.Health(foe), 100*b.fights.Health(b.heroes[0].Player()), b.heroes[0].Player().Holding("healing_draught"))
	return !fallen && !b.fights.Alive(foe)
}

func (b *band) raise(name, method, quest string, wear ...string) {
	b.t.Helper()
	for _, h := range b.heroes {
		raise(b.t, b.World, h.Client, name, method, quest)
		for _, item := range wear {
			if h.Player().Holding(item) > 0 {
				h.Call(rpc.Bag, "use", item)
			}
		}
	}
	b.Settle()
}

func TestAPartyOfTwoPlaysTheChainToItsEnd(t *testing.T) {
	// They come as Maren's quests leave them.
	b := newBand(t, gametest.Character{
		Zone: "village", Stats: game.Stats{Health: 100, Level: 2, Experience: 200}, Holdings: map[string]int64{"healing_draught": 2},
	}, "warrior", "mage")
	slay := func(name string) {
		t.Helper()
		if !b.slay(name) {
			t.Fatalf("%s has won", name)
		}
		b.rest()
	}
	hunt := func(name, quest string) {
		for b.rest(); ; slay(name) {
			if status, _ := b.quests.Status(b.heroes[0].Player(), quest); status != quests.Active {
				return
			}
		}
	}
	toHilda := func() {
		b.walk("inn_front")
		b.walkTo(game.Vec3{X: -10, Z: -9}, 0.5)
		b.walk("inn_hall")
	}
	outdoors := func() {
		b.walkTo(game.Vec3{X: -10, Z: -11}, 0.5)
		b.walk("inn_front")
	}
	toHilda()
	b.raise("Hilda", "accept", "barley")
	outdoors()
	hunt("Boar", "barley")
	toHilda()
	b.raise("Hilda", "finish", "barley", "iron_sword", "ash_staff")
	b.raise("Hilda", "accept", "lodger")
	b.walk("upstairs")
	for _, h := range b.heroes {
		h.Call(rpc.Talk, "greet", int(nearest(h.Client, named("Piers")).ID()))
	}
	b.walk("inn_hall")
	outdoors()
	b.walk("gravedigger")
	b.raise("Garrick", "finish", "lodger", "leather_vest")
	b.raise("Garrick", "accept", "ghost")

	b.travel("to_crypt", "crypt")
	b.walk("stairs_bottom")
	hunt("Grave hound", "ghost")
	b.walkTo(game.Vec3{X: 12, Y: -3, Z: -15}, 1)
	b.raise("Aldith", "finish", "ghost", "wardens_helm", "sextons_hat")
	b.raise("Aldith", "accept", "barrow_king")
	b.walk("ossuary_guards")
	b.rest()
	slay("Tomb warden")
	b.walk("tomb_floor")
	slay("Barrow King")
	if told := b.heroes[1].Told(); !slices.Contains(told, secondPhase) {
		t.Errorf("there was no second phase: %q", told)
	}
	b.walkTo(game.Vec3{X: -10, Y: -3, Z: -31}, 1)
	b.travel("to_village", "village")
	b.walk("gravedigger")
	b.raise("Garrick", "finish", "barrow_king")

	b.raise("Garrick", "accept", "vigil")
	b.Advance(21 * time.Second)
	b.raise("Garrick", "finish", "vigil")
	for i, want := range [][2]string{{"barrow_blade", "Whirlwind"}, {"barrow_staff", "Ward"}} {
		h := b.heroes[i]
		told := h.Told()
		if h.Player().Holding(want[0]) != 1 || !slices.Contains(told, "You have learned "+want[1]+".") || h.Player().Holding(game.Gold) != 170 {
			t.Errorf("%s was told %q, and the ledger is %v", h.Player().Name(), told, b.Ledger())
		}
	}
}

func TestTheKingBeatsOneWhoComesAlone(t *testing.T) {
	gear := []string{"iron_sword", "wardens_helm", "leather_vest", "herbalists_charm"}
	start := gametest.Character{
		Zone: "crypt", Position: &game.Vec3{X: 2, Y: -3, Z: -31}, Stats: game.Stats{Health: 200, Level: 5, Experience: 850},
		Holdings: map[string]int64{"healing_draught": 3},
	}
	for _, item := range gear {
		start.Holdings[item] = 1
	}
	b := newBand(t, start, "warrior")
	ann := b.heroes[0]
	for _, item := range gear {
		ann.Call(rpc.Bag, "use", item)
	}
	nearest(ann.Client, named("Tomb warden")).Remove()
	if b.rest(); b.slay("Barrow King") || b.fights.Alive(ann.Player()) || !slices.Contains(ann.Told(), secondPhase) {
		t.Error("the warrior should fall in the second phase")
	}
	b.Advance(15 * time.Second)
	for _, e := range ann.Player().Zone().Near(*start.Position, 100, nil) {
		if e.Name() == "Barrow hound" || e.Name() == "Barrow King" && b.fights.Health(e) != 1 {
			t.Errorf("after the fight there is a %s with %v of its health", e.Name(), b.fights.Health(e))
		}
	}
}
