package guild

import (
	"context"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

const (
	// membersPerCall keeps each call far below the size of a message.
	membersPerCall = 100
	// shownLog is how many of the log's newest lines a client is sent.
	shownLog = 50
)

var lookLimit = game.RateLimit{Name: "guild.look", Burst: 10, Interval: 500 * time.Millisecond}

func (v *Service) addRPCs(s game.Setup) {
	a := v.actions
	rpc.OnGuildCreate(s, func(p game.Player, name string) error { return a.create.play(p, named{name}) })
	rpc.OnGuildInvite(s, func(p game.Player, name string) error { return a.invite.play(p, person{name}) })
	rpc.OnGuildAccept(s, func(p game.Player, guild string) error { return a.accept.play(p, choice{guild}) })
	rpc.OnGuildDecline(s, func(p game.Player, guild string) error { return a.decline.play(p, choice{guild}) })
	rpc.OnGuildLeave(s, func(p game.Player) error { return a.leave.play(p, pages.None{}) })
	rpc.OnGuildKick(s, func(p game.Player, name string) error { return a.kick.play(p, person{name}) })
	rpc.OnGuildSetRank(s, func(p game.Player, name, rank string) error { return a.rank.play(p, promotion{name, rank}) })
	rpc.OnGuildPassLead(s, func(p game.Player, name string) error { return a.lead.play(p, person{name}) })
	rpc.OnGuildSetMotd(s, func(p game.Player, text string) error { return a.motd.play(p, message{text}) })
	rpc.OnGuildDeposit(s, func(p game.Player, item string, count int64) error { return a.deposit.play(p, lot{item, count}) })
	rpc.OnGuildWithdraw(s, func(p game.Player, item string, count int64) error { return a.withdraw.play(p, lot{item, count}) })
	rpc.OnGuildCollect(s, func(p game.Player, item string, count int64) error { return a.collect.play(p, lot{item, count}) })

	rpc.OnGuildAskMembers(s, func(p game.Player) error { return poll(v, p, v.rosterOf, showRoster) })
	rpc.OnGuildAskBank(s, func(p game.Player) error { return poll(v, p, v.bankOf(p), v.showBank) })
	rpc.OnGuildAskLog(s, func(p game.Player) error { return poll(v, p, v.logOf(shownLog), showLog) })
}

// poll is look for a client that will ask again, and so need not hear that it asks too often.
func poll[T any](v *Service, p game.Player, read func(context.Context, standing) (T, error), show func(game.Player, T)) error {
	_ = look(v, p, read, show)
	return nil
}

// look reads something of p's guild off the tick, and shows it. Membership is checked in the
// database, since the zone may not have heard yet that it has ended.
func look[T any](v *Service, p game.Player, read func(context.Context, standing) (T, error), show func(game.Player, T)) error {
	if !p.Spend(lookLimit) || p.Behind() {
		return errTooFast
	}
	id := p.CharacterID()
	game.Fetch(p, func(ctx context.Context) (found T, err error) {
		s, err := v.readMembership(ctx, id)
		if err != nil {
			return found, err
		}
		return read(ctx, s)
	}, func(found T) { show(p, found) })
	return nil
}

func (v *Service) rosterOf(ctx context.Context, s standing) (roster, error) {
	return v.readRoster(ctx, int64(s.GuildID))
}

func (v *Service) bankOf(p game.Player) func(context.Context, standing) (statement, error) {
	accountID := p.AccountID()
	return func(ctx context.Context, s standing) (statement, error) { return v.readBank(ctx, s, accountID) }
}

func (v *Service) logOf(lines int) func(context.Context, standing) (pages.List[logLine], error) {
	return func(ctx context.Context, s standing) (pages.List[logLine], error) {
		return v.readLog(ctx, int64(s.GuildID), pages.Paging{Size: lines})
	}
}

func showStanding(p game.Player, s standing) {
	var rights, invitations []string
	if s.Rank != nil {
		rights = s.Rank.rights()
	}
	for _, i := range s.Invitations {
		invitations = append(invitations, i.Guild)
	}
	own := s.membership()
	rpc.GuildState(p, own.Guild, int64(own.Rank), own.RankName, rights, s.Motd, invitations, s.Remains != nil)
}

func showRoster(p game.Player, r roster) {
	first := int64(0)
	for members := range slices.Chunk(r.Members, membersPerCall) {
		var names, rankNames, zones []string
		var ranks, levels []int64
		for _, m := range members {
			names, rankNames, zones = append(names, m.Name), append(rankNames, m.RankName), append(zones, m.Zone)
			ranks, levels = append(ranks, int64(m.Rank)), append(levels, int64(m.Level))
		}
		rpc.GuildMembers(p, first, int64(len(r.Members)), names, ranks, rankNames, levels, zones)
		first += int64(len(members))
	}
}

func (v *Service) showBank(p game.Player, b statement) {
	rpc.GuildBank(p, v.catalog.Show(p, b.Goods), b.Left.Gold, b.Left.Items)
}

func showLog(p game.Player, log pages.List[logLine]) {
	var times []int64
	var lines []string
	for _, line := range log.Items {
		times, lines = append(times, line.At.Unix()), append(lines, line.Text)
	}
	rpc.GuildHistory(p, times, lines)
}
