package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/zone"
	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/command"
)

// errNotHere means that an edit found its character gone, or between zones.
var errNotHere = errors.New("the character is not in a zone of this node")

// edit applies an admin's edit inside the character's zone, where nothing else
// changes it meanwhile. If the character is not there, the edit follows it.
func (n *node) edit(id int64, cmd command.Edit) {
	err := errNotHere
	for _, s := range n.sessions.of(cmd.CharacterID) {
		if at := s.seat.Load(); at != nil {
			var stopped error
			if err, stopped = ask(at.room, func(reply func(error)) { applyEdit(at, cmd, reply) }); stopped != nil {
				err = errors.New("the zone stopped during the edit")
			}
			break
		}
	}
	if !errors.Is(err, errNotHere) {
		n.saver.soon()
		n.answer(id, outcome(1, err))
		return
	}

	// Its row may still name this node, while it loads or is saved. The command
	// then comes straight back, so wait for that to pass.
	time.Sleep(2 * game.Tick)
	_ = n.insist(func(ctx context.Context) error { // if the node stops, the command is settled as lost
		return cluster.Transact(ctx, n.cfg.Pool, func(tx pgx.Tx) error { return command.ForwardEdit(ctx, tx, id, n.member.ID, cmd) })
	})
}

// applyEdit runs on the room's goroutine. The grant goes first, so that nothing
// has changed if it is refused.
func applyEdit(at *seat, cmd command.Edit, done func(error)) {
	z, p := at.room.zone, at.player
	if z.Player(cmd.CharacterID) != game.Player(p) {
		done(errNotHere)
		return
	}
	grant := game.Transfer{Reason: command.GrantReason}
	for _, item := range slices.Sorted(maps.Keys(cmd.Grant)) {
		switch count := cmd.Grant[item]; {
		case count > 0:
			grant.Moves = append(grant.Moves, game.Move{To: p, Item: item, Count: count})
		case count < 0:
			grant.Moves = append(grant.Moves, game.Move{From: p, Item: item, Count: -count})
		}
	}
	if len(grant.Moves) == 0 {
		done(editState(p, cmd))
		return
	}
	z.Transfer(grant, func(err error) {
		if err == nil {
			err = editState(p, cmd)
		}
		done(err)
	})
}

// editState moves the player last, since a plugin may refuse that for a reason
// that the stats remove, as combat does for the dead.
func editState(p *zone.Player, cmd command.Edit) error {
	stats := p.Stats()
	if cmd.Level != nil {
		stats.Level = int(*cmd.Level)
	}
	if cmd.Experience != nil {
		stats.Experience = *cmd.Experience
	}
	if cmd.Health != nil {
		stats.Health = int(*cmd.Health)
	}
	changed := stats != p.Stats() || len(cmd.Grant) > 0
	p.SetStats(stats)

	place := cmd.Place
	if place == nil {
		return nil
	}
	to := game.Destination{Zone: cmp.Or(place.Zone, p.Zone().ID())}
	if place.Zone == "" {
		to.Instance = p.Zone().Instance()
	}
	if !place.Spawn {
		to.Position = &game.Vec3{X: place.X, Z: place.Z}
	}
	err := p.Travel(to)
	if err != nil && changed { // or the admin would make the grant again
		return fmt.Errorf("everything but the move was applied. %w", err)
	}
	return err
}
