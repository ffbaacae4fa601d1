package server

import (
	"context"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/zone"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// check reads what the web side owns of the character and its account, and fails
// if that bars the player. Maintenance bars only those who are joining: the rest
// are sent away by a command of its own.
func (s *session) check(ctx context.Context, joining bool) error {
	// One at a time, so that an older reading never replaces a newer one.
	s.checking.Lock()
	defer s.checking.Unlock()

	n := s.node
	c, err := n.member.Inspect(ctx, playtoken.Token{Grant: playtoken.Grant{
		AccountID: s.token.AccountID, CharacterID: s.token.CharacterID, Epoch: s.token.Epoch,
	}})
	if err != nil {
		return err
	}
	standing, err := moderation.StandingOf(ctx, n.cfg.Pool, c.AccountID, s.Addr().Addr())
	if err != nil {
		return err
	}
	if standing.Ban != nil {
		return because("banned", standing.Ban.Message())
	}
	profile := &zone.Profile{Name: c.Name, Look: c.Look, Role: game.Role(c.Role)}
	if mute := standing.Mute; mute != nil {
		profile.Mute = &game.Mute{Reason: mute.Reason, Until: mute.Until}
	}
	if joining && !isStaff(profile) {
		on, message, err := moderation.Maintenance(ctx, n.cfg.Pool)
		if err != nil {
			return err
		}
		if on {
			return because("maintenance", message)
		}
	}

	if old := s.profile.Swap(profile); old != nil {
		s.announceMute(old.Mute, standing.Mute)
	}
	if at := s.seat.Load(); at != nil {
		at.room.zone.Deliver(func() { at.player.SetProfile(*s.profile.Load()) })
	}
	return nil
}

func (s *session) announceMute(old *game.Mute, now *moderation.Sanction) {
	switch {
	case now != nil && (old == nil || old.Reason != now.Reason || !old.Until.Equal(now.Until)):
		s.Tell(now.Message())
	case now == nil && old != nil:
		s.Tell("You are no longer muted.")
	}
}

func isStaff(profile *zone.Profile) bool {
	return profile != nil && profile.Role.AtLeast(game.RoleViewer)
}
