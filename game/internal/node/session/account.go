package session

import (
	"context"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/reason"
	"github.com/waystone-mmo/waystone/game/internal/node/task"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/clientip"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/playtoken"
)

// Check reads what the web side owns of the character and its account, and fails
// if that bars the player. Maintenance bars only those who are joining: the rest
// are disconnected by a command of its own.
func (s *Session) Check(ctx context.Context, joining bool) error {
	// One at a time, so that an older reading never replaces a newer one.
	s.checking.Lock()
	defer s.checking.Unlock()

	c, err := s.m.Cluster.Inspect(ctx, playtoken.Token{Grant: playtoken.Grant{
		AccountID: s.Token.AccountID, CharacterID: s.Token.CharacterID, Epoch: s.Token.Epoch, SessionID: s.Token.SessionID,
	}})
	if err != nil {
		return err
	}
	standing, err := moderation.StandingOf(ctx, s.m.DB, c.AccountID, s.Addr().Addr())
	if err != nil {
		return err
	}
	if standing.Ban != nil {
		return reason.New("banned", standing.Ban.Message())
	}
	profile := &zone.Profile{Name: c.Name, Look: c.Look, Role: game.Role(c.Role), LimitedGuest: c.LimitedGuest}
	if mute := standing.Mute; mute != nil {
		profile.Mute = &game.Mute{Reason: mute.Reason, Until: mute.Until}
	}
	ignored, err := character.IgnoreList(ctx, s.m.DB, s.Token.AccountID)
	if err != nil {
		return err
	}
	for _, entry := range ignored {
		profile.Ignored = append(profile.Ignored, game.Ignored(entry))
	}
	if joining && !profile.Role.AtLeast(game.RoleViewer) {
		settings, err := moderation.ReadSettings(ctx, s.m.DB)
		if err != nil {
			return err
		}
		if settings.Maintenance {
			return reason.New("maintenance", settings.MaintenanceMessage)
		}
	}

	s.username.Store(&c.Account)
	if old := s.profile.Swap(profile); old != nil {
		s.announceMute(old.Mute, standing.Mute)
	}
	if at := s.seat.Load(); at != nil {
		at.room.Zone.Deliver(func() { at.player.SetProfile(*s.profile.Load()) })
	}
	return nil
}

func (s *Session) announceMute(old *game.Mute, now *moderation.Sanction) {
	switch {
	case now != nil && (old == nil || old.Reason != now.Reason || !old.Until.Equal(now.Until)):
		s.Tell(now.Message())
	case now == nil && old != nil:
		s.Tell("You are no longer muted.")
	}
}

// Audit implements zone.Client. The session does not end before the entry is written.
func (s *Session) Audit(line string) {
	entry := moderation.Entry{
		Actor: *s.username.Load(), Address: clientip.Plain(s.Addr().Addr()), Action: moderation.GameCommand,
		Target: s.profile.Load().Name, AccountID: s.Token.AccountID, Detail: game.CleanText(line),
	}
	s.audits.Go(func() {
		defer task.Recover(s.m.Tasks.OnPanic)
		_ = s.m.Tasks.Retry(func(ctx context.Context) error { return moderation.Audit(ctx, s.m.DB, entry) }) // the node's log has it too
	})
}

// Role returns the account's role, and false until the first Check has passed.
func (s *Session) Role() (game.Role, bool) {
	if profile := s.profile.Load(); profile != nil {
		return profile.Role, true
	}
	return "", false
}
