package server

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/bots"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
)

var probeGroup = &game.Group{Name: "Probe", Methods: []game.Method{
	{Name: "ask", FromClient: true, Reliable: true, Rate: 1000, Burst: 1000, Args: []game.Arg{
		{Name: "what", Type: game.TypeString}, {Name: "detail", Type: game.TypeString},
	}},
	{Name: "rare", FromClient: true, Reliable: true, Rate: 0.001, Burst: 2},
	{Name: "reply", Reliable: true, Args: []game.Arg{{Name: "value", Type: game.TypeDictionary}}},
}}

// A probe is a plugin through which tests act inside the game and look around.
type probe struct {
	joined, left, rare atomic.Int64
	linger             atomic.Int64           // for those who join
	closing            atomic.Pointer[func()] // runs as each zone closes
}

func (pr *probe) plugin() game.Plugin {
	return game.Plugin{ID: "probe", Version: "1", Setup: func(s game.Setup) error {
		visits, notes := game.ZoneState[int64](s, "visits"), game.PlayerState[string](s, "note")
		game.On(s, func(z game.Zone, e *game.Joined) {
			e.Player.SetLinger(time.Duration(pr.linger.Load()))
			pr.joined.Add(1)
			_ = visits.Set(z, visits.Get(z)+1)
		})
		game.On(s, func(game.Zone, *game.ZoneClosing) {
			if hook := pr.closing.Load(); hook != nil {
				(*hook)()
			}
		})
		game.On(s, func(game.Zone, *game.Left) { pr.left.Add(1) })
		s.Command(game.Command{Name: "smite", Role: game.RoleModerator, Run: func(game.Player, string) error { return nil }})
		s.Handle(probeGroup, "rare", func(game.Player, []any) error {
			pr.rare.Add(1)
			return nil
		})
		s.Handle(probeGroup, "ask", func(p game.Player, args []any) error {
			reply := func(err error) {
				value := map[string]any{
					"name": p.Name(), "gold": p.Holding(game.Gold), "health": int64(p.Stats().Health), "note": notes.Get(p),
					"visits": visits.Get(p.Zone()), "instance": p.Zone().Instance(), "role": string(p.Role()), "error": "",
				}
				if err != nil {
					value["error"] = err.Error()
				}
				p.Call(probeGroup, "reply", value)
			}
			switch what, detail := args[0].(string), args[1].(string); what {
			case "look":
				reply(nil)
			case "huge":
				p.Call(probeGroup, "reply", map[string]any{"data": make([]byte, 70_000)})
			case "earn":
				p.Zone().Transfer(game.Transfer{
					Reason: "test", Moves: []game.Move{{To: p, Item: game.Gold, Count: 5}},
					Changes: []game.Change{notes.Change(p, func(note *string) { *note += detail })},
				}, reply)
			case "hurt":
				stats := p.Stats()
				stats.Health -= 30
				p.SetStats(stats)
				reply(nil)
			case "linger":
				d, err := time.ParseDuration(detail)
				p.SetLinger(d)
				reply(err)
			case "go":
				reply(p.Travel(game.Destination{Zone: detail}))
			case "hide":
				reply(p.Travel(game.Destination{Zone: "cave", Instance: detail}))
			default:
				return errors.New("unknown question")
			}
			return nil
		})
		return nil
	}}
}

// ask has the probe do something to c's player, and returns what it then sees.
func (r *realm) ask(c *bots.Client, what, detail string) map[string]any {
	r.t.Helper()
	r.check(c.Call(probeGroup, "ask", what, detail))
	call := must(c.Next(r.ctx, probeGroup, "reply"))(r.t)
	return must(session.FromGodot(probeGroup.Methods[2].Args, call.Args))(r.t)[0].(map[string]any)
}

// travel takes c to a zone, and waits for it to arrive.
func (r *realm) travel(c *bots.Client, zone string) {
	r.t.Helper()
	r.ask(c, "go", zone)
	r.check(c.Until(r.ctx, func() bool { return c.State().Zone == zone && c.State().Seeing }))
}
