package guild

import (
	"context"
	"hash/crc32"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// retryAfter is the wait after a membership could not be read.
	retryAfter = 3 * time.Second
	// motdEvery is how long a member is not told the same message of the day again.
	motdEvery = 12 * time.Hour
	// maxWaiting is how many lines wait for a player's membership to be read.
	maxWaiting = 32
)

// A view is the component of every player: the zone's copy of their standing.
type view struct {
	standing standing
	// One read runs at a time, so that an older never replaces a newer.
	reading, stale bool
	// waiting has the lines to tell once the next read has shown what they speak of.
	waiting []string
}

// told is saved, so that a change of zone does not say everything again.
type told struct {
	Motd       uint32
	MotdAt     time.Time
	Invitation int64
}

func (v *Service) joined(_ game.Zone, e *game.Joined) {
	// Nobody sees a character that joins while offline, and a test may have no database.
	if e.Player.Connection().Open() && v.server.DB() != nil {
		game.Set(e.Player, view{})
		v.refresh(e.Player, "")
	}
}

func (v *Service) noticed(p game.Player, n notice) {
	if n.From != 0 && p.Ignores(n.From) {
		n.Text = ""
	}
	v.refresh(p, n.Text)
}

// refresh reads p's standing again, and then tells them a line, unless that is empty.
func (v *Service) refresh(p game.Player, line string) {
	own := game.Get[view](p)
	if own == nil || !p.Present() {
		return
	}
	if line != "" && len(own.waiting) < maxWaiting {
		own.waiting = append(own.waiting, line)
	}
	if own.stale = own.reading; own.reading {
		return
	}
	lines, id := own.waiting, p.CharacterID()
	own.reading, own.waiting = true, nil
	game.Go(p.Zone(), func(ctx context.Context) (standing, error) { return v.readStanding(ctx, id) }, func(s standing, err error) {
		if own.reading = false; !p.Present() {
			return
		}
		for _, line := range lines {
			p.Tell(line)
		}
		if err != nil {
			v.log.Debug("read a guild membership", "character", p.Name(), "error", err)
			p.Zone().After(retryAfter, func() { v.refresh(p, "") })
			return
		}
		if v.apply(p, own, s); own.stale {
			v.refresh(p, "")
		}
	})
}

func (v *Service) apply(p game.Player, own *view, s standing) {
	old := own.standing.membership()
	if own.standing = s; s.Rank == nil {
		v.channel.Leave(p)
		rpc.GuildTagComponent.Unset(p)
	} else {
		v.channel.Join(p, s.GuildID.String())
		p.TellError(rpc.GuildTagComponent.Set(p, rpc.GuildTag{Tag: s.Name}))
	}
	v.tellWhatIsNew(p, s)
	showStanding(p, s)
	if now := s.membership(); now != old {
		p.Zone().Emit(&Changed{Player: p, Membership: now})
	}
}

func (v *Service) tellWhatIsNew(p game.Player, s standing) {
	before, now := v.told.Get(p), p.Zone().Time()
	after := before
	if sum := crc32.ChecksumIEEE([]byte(s.Motd)); s.Motd != "" && (sum != before.Motd || now.Sub(before.MotdAt) >= motdEvery) {
		p.Tell(s.Name + ", message of the day: " + s.Motd)
		after.Motd, after.MotdAt = sum, now
	}
	for _, i := range slices.Backward(s.Invitations) {
		if int64(i.ID) > before.Invitation {
			p.Tell(i.Inviter + " invites you to the guild " + i.Guild + ". Type /guild accept, or /guild decline.")
			after.Invitation = int64(i.ID)
		}
	}
	if after != before {
		p.TellError(v.told.Set(p, after))
	}
}
