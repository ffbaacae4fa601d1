package report

import "github.com/waystone-mmo/waystone/game"

// A disguise is a moderator's saved state. It lasts through journeys and logins, so that one who
// is invisible is never seen to arrive.
type disguise struct {
	Invisible bool
	// TargetID is the character that the moderator follows, or 0.
	TargetID int64
}

// A ghost is the component of a moderator who is invisible.
type ghost struct {
	// hitbox is the one to give back.
	hitbox game.Hitbox
	search search
}

type watching struct {
	disguises game.State[game.Player, disguise]
	where     game.Message[question]
	here      game.Message[sighting]
}

func addWatching(s game.Setup) {
	w := &watching{disguises: game.PlayerState[disguise](s, "disguise")}
	w.where = game.NewMessage(s, "where", game.WhileOnline, w.asked)
	w.here = game.NewMessage(s, "here", game.WhileOnline, w.sighted)
	for _, c := range []game.Command{
		{Name: "invisible", Help: "Hide from all players and monsters.", Run: w.goInvisible},
		{Name: "visible", Help: "Be seen again.", Run: w.goVisible},
		{Name: "watch", Usage: "NAME", Help: "Go invisible, and follow a player.", Run: w.watch},
		{Name: "unwatch", Help: "Stop following, and stay invisible.", Run: w.unwatch},
	} {
		c.Role = game.RoleModerator
		s.Command(c)
	}
	game.On(s, w.joined)
	s.System("watch", w.step)
}

func (w *watching) joined(_ game.Zone, e *game.Joined) {
	if w.disguises.Get(e.Player).Invisible {
		hide(e.Player)
		e.Player.Tell("You are invisible. /visible ends that.")
	}
}

func (w *watching) goInvisible(p game.Player, _ string) error {
	if err := w.disguises.Update(p, func(d *disguise) { d.Invisible = true }); err != nil {
		return err
	}
	hide(p)
	p.Tell("You are invisible.")
	return nil
}

// hide takes the hitbox too, since an arrow that stops in the air would give the moderator away.
func hide(p game.Player) *ghost {
	g := game.Get[ghost](p)
	if g == nil {
		g = game.Set(p, ghost{hitbox: p.Hitbox()})
		_ = p.SetHitbox(game.Hitbox{}) // only a size can be refused
	}
	p.Hide()
	return g
}

func (w *watching) goVisible(p game.Player, _ string) error {
	if err := w.disguises.Set(p, disguise{}); err != nil {
		return err
	}
	if g := game.Get[ghost](p); g != nil {
		p.Detach()
		_ = p.SetHitbox(g.hitbox) // it has had this one
		game.Unset[ghost](p)
		p.Show()
	}
	p.Tell("You can be seen.")
	return nil
}

func (w *watching) step(z game.Zone) {
	for e, g := range game.All[ghost](z) {
		p := e.(game.Player)
		if !p.Role().AtLeast(game.RoleModerator) {
			p.TellError(w.goVisible(p, ""))
			continue
		}
		if !p.Hidden() { // another plugin has shown them, as at the end of a stealth
			p.Hide()
		}
		if targetID := w.disguises.Get(p).TargetID; targetID != 0 {
			w.follow(p, g, targetID)
		}
	}
}
