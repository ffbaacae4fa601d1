package staff

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/room"
	"github.com/waystone-mmo/waystone/game/internal/node/session"
	"github.com/waystone-mmo/waystone/internal/command"
)

func init() { handle(inBackground, edit) }

// grantReason is what the ledger says of an edit's grant.
const grantReason = "admin edit"

// edit applies an admin's edit inside a zone, so that the plugins' hooks and limits
// hold: the zone that the character plays in, or a private one if it is offline. If
// the character is on its way somewhere, the edit waits in the queue and follows it.
func edit(j *job, cmd command.Edit) command.Answer {
	result, applied := editOnline(j, cmd)
	if applied {
		return result
	}
	j.noAnswer = true
	if len(j.Sessions.Of(cmd.CharacterID)) > 0 || !editOffline(j, cmd) {
		time.Sleep(2 * game.Tick)                                                                                  // the edit may come straight back
		_ = j.Tasks.Retry(func(ctx context.Context) error { return command.Requeue(ctx, j.Pool, j.id, j.NodeID) }) // or Close does
	}
	return command.Answer{}
}

func editOnline(j *job, cmd command.Edit) (_ command.Answer, applied bool) {
	for _, s := range j.Sessions.Of(cmd.CharacterID) {
		r, p := s.Player()
		if r == nil {
			continue
		}
		j.applied.Store(j.id, true)
		e, err := room.Call(r, func(reply func(*editor)) {
			if !p.Present() || p.Travelling() {
				reply(nil)
				return
			}
			e := &editor{Edit: cmd, player: p, runtime: j.Rooms.Runtime}
			e.apply(func() { reply(e) })
		})
		if err != nil {
			return command.Answer{Failure: "The zone stopped during the edit. Look at the character before you try again."}, true
		} else if e == nil {
			j.applied.Delete(j.id)
			break
		}
		if e.travelling && !arrives(s, r, p) {
			e.moveErr = session.ErrUnreachable
		}
		j.Saver.Soon()
		return e.answer("Applied in the game"), true
	}
	return command.Answer{}, false
}

// arrives waits for the end of p's journey out of r, and reports whether it succeeded.
func arrives(s *session.Session, r *room.Room, p *zone.Player) bool {
	for left := false; ; {
		waiting, err := room.Call(r, func(reply func(bool)) {
			left = !p.Present()
			reply(!left && p.Travelling())
		})
		if err != nil || !waiting {
			return err == nil && left && (s.Open() || s.HandedOver())
		}
	}
}

// An editor applies an edit to a player, on the zone's goroutine, and keeps what came of it.
type editor struct {
	command.Edit
	player  *zone.Player
	runtime *zone.Runtime

	name              string
	grantErr, moveErr error
	// corrections names what the game made of values that it did not take as they were.
	corrections []string
	travelling  bool
}

// apply makes the grant first, so that nothing has changed if that is refused. The
// move comes last, since a plugin may refuse it for a reason that the stats remove,
// as combat does for the dead.
func (e *editor) apply(done func()) {
	p := e.player
	e.name = p.Name()
	grant := game.Transfer{Reason: grantReason}
	for _, item := range slices.Sorted(maps.Keys(e.Grant)) {
		switch count := e.Grant[item]; {
		case count > 0:
			grant.Moves = append(grant.Moves, game.Move{To: p, Item: item, Count: count})
		case p.Holding(item) < -count:
			e.grantErr = game.Deny("%s has only %d %s.", e.name, p.Holding(item), item)
		case count < 0:
			grant.Moves = append(grant.Moves, game.Move{From: p, Item: item, Count: -count})
		}
	}
	if u := e.Make; u != nil {
		grant.Moves = append(grant.Moves, game.Move{To: p, Unique: &game.Unique{Item: u.Item, Properties: u.Properties}})
	}
	if u, has := p.Unique(e.Destroy); has {
		grant.Moves = append(grant.Moves, game.Move{From: p, Unique: &u})
	} else if e.Destroy != 0 {
		e.grantErr = game.Deny("%s no longer has that item.", e.name)
	}
	rest := func(err error) {
		if e.grantErr = err; err == nil {
			e.setStats()
			e.move()
		}
		done()
	}
	if e.grantErr != nil || len(grant.Moves) == 0 {
		rest(e.grantErr)
	} else {
		p.Zone().Transfer(grant, rest)
	}
}

func (e *editor) move() {
	p, place := e.player, e.Place
	if place == nil {
		return
	}
	to := game.Destination{Zone: cmp.Or(place.Zone, p.Zone().ID()), Marker: place.Marker}
	if place.Zone == "" {
		to.Instance = p.Zone().Instance()
	}
	if !place.Spawn && place.Marker == "" {
		to.Position = &game.Vec3{X: place.X, Y: e.height(to.Zone), Z: place.Z}
	}
	e.moveErr = p.TravelByStaff(to)
	e.travelling = e.moveErr == nil && p.Travelling()
}

// height returns the edit's height, or else that of the floor at its X and Z. Where
// there is none, the journey is refused, with the reason.
func (e *editor) height(zoneID string) float64 {
	if e.Place.Y != nil {
		return *e.Place.Y
	}
	def := e.runtime.Content().Zone(zoneID)
	if def == nil {
		return 0
	}
	body, _ := def.Space.PlaceXZ(e.Place.X, e.Place.Z)
	return body.Y
}

// answer says what happened. applied is how the sentence begins if all was done.
func (e *editor) answer(applied string) command.Answer {
	var corrected string
	if len(e.corrections) > 0 {
		corrected = ", but the game made " + strings.Join(e.corrections, ", and ")
	}
	onlyMove := len(e.Grant)+len(e.Stats)+len(e.Choices) == 0 && e.Level == nil && e.Experience == nil && e.Health == nil
	switch {
	case e.grantErr != nil:
		return command.Answer{Failure: "Nothing was changed. " + e.explain(e.grantErr)}
	case e.moveErr != nil && onlyMove:
		return command.Answer{Failure: e.name + " was not moved. " + e.explain(e.moveErr)}
	case e.moveErr != nil: // the admin must not make the grant again
		return command.Answer{Failure: "Everything but the move was applied" + corrected + ". " + e.explain(e.moveErr)}
	}
	return command.Answer{Output: applied + corrected + "."}
}

// explain rewords a refusal, which plugins write for the player, for the admin.
func (e *editor) explain(err error) string {
	return strings.NewReplacer(
		"Your ", e.name+"'s ", "You are ", e.name+" is ", "You have ", e.name+" has ", "You cannot ", e.name+" cannot ",
		"You ", "They ", " your ", " their ", " you ", " they ",
	).Replace(answer(0, err).Failure)
}
