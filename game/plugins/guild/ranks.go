package guild

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/guild/internal/store"
)

const (
	leaderRank = 0
	minRanks   = 2
	maxRanks   = 10
)

// A right is something that the leader can allow a rank.
type right string

const (
	mayInvite  right = "invite"
	mayKick    right = "kick"
	mayPromote right = "promote"
	mayMotd    right = "motd"
)

var allRights = []right{mayInvite, mayKick, mayPromote, mayMotd}

func (r right) describe() string {
	return map[right]string{
		mayInvite: "invite players", mayKick: "remove members", mayPromote: "change members' ranks", mayMotd: "set the message of the day",
	}[r]
}

// A rank is one of a guild's ranks. The leader's has every right and no limit.
type rank struct {
	Rank        int32  `json:"rank" doc:"0 is the leader's. The number after the last adds a rank."`
	Name        string `json:"name"`
	Invite      bool   `json:"invite,omitempty"`
	Kick        bool   `json:"kick,omitempty"`
	Promote     bool   `json:"promote,omitempty"`
	Motd        bool   `json:"motd,omitempty"`
	GoldPerDay  int64  `json:"gold_per_day,omitempty"`
	ItemsPerDay int64  `json:"items_per_day,omitempty"`
}

// firstRanks are those of a new guild. A newcomer has the last, and can take nothing.
var firstRanks = []rank{
	{Rank: 0, Name: "Leader"},
	{Rank: 1, Name: "Officer", Invite: true, Kick: true, Promote: true, Motd: true, GoldPerDay: 1000, ItemsPerDay: 100},
	{Rank: 2, Name: "Member", GoldPerDay: 100, ItemsPerDay: 10},
	{Rank: 3, Name: "Recruit"},
}

func (r rank) leads() bool { return r.Rank == leaderRank }

func (r rank) has(need right) bool {
	return r.leads() || map[right]bool{mayInvite: r.Invite, mayKick: r.Kick, mayPromote: r.Promote, mayMotd: r.Motd}[need]
}

func (r rank) rights() []string {
	rights := []string{}
	for _, one := range allRights {
		if r.has(one) {
			rights = append(rights, string(one))
		}
	}
	return rights
}

func rankOf(row store.GuildRank) rank {
	has := func(one right) bool { return slices.Contains(row.Rights, string(one)) }
	return rank{
		Rank: row.Rank, Name: row.Name, GoldPerDay: row.GoldPerDay, ItemsPerDay: row.ItemsPerDay,
		Invite: has(mayInvite), Kick: has(mayKick), Promote: has(mayPromote), Motd: has(mayMotd),
	}
}

// readRanks returns a guild's ranks, each at the index of its number.
func (v *Service) readRanks(ctx context.Context, guildID int64) ([]rank, error) {
	rows, err := v.queries.ListRanks(ctx, guildID)
	ranks := make([]rank, len(rows))
	for i, row := range rows {
		ranks[i] = rankOf(row)
	}
	return ranks, err
}

func (c *change) storeRank(ctx context.Context, r rank) error {
	return c.queries.SaveRank(ctx, store.SaveRankParams{
		GuildID: c.guild.ID, Rank: r.Rank, Name: r.Name, Rights: r.rights(), GoldPerDay: r.GoldPerDay, ItemsPerDay: r.ItemsPerDay,
	})
}

func (c *change) saveRank(ctx context.Context, in rank) (string, error) {
	name, err := parseName(in.Name)
	if err != nil {
		return "", err
	}
	in.Name = name.Text
	if err := c.enterAsLeader(ctx); err != nil {
		return "", err
	}
	limits := fmt.Sprintf("A daily limit is from 0 to %d.", int64(game.MaxCount))
	switch {
	case in.Rank < 0 || int(in.Rank) > len(c.ranks):
		return "", pages.Invalid("rank", "The guild has no such rank.")
	case in.Rank >= maxRanks:
		return "", game.Deny("A guild has at most %d ranks.", maxRanks)
	case slices.ContainsFunc(c.ranks, func(r rank) bool { return r.Rank != in.Rank && game.NameKey(r.Name) == name.Key }):
		return "", pages.Invalid("name", "Another rank has that name.")
	case in.GoldPerDay < 0 || in.GoldPerDay > game.MaxCount:
		return "", pages.Invalid("gold_per_day", limits)
	case in.ItemsPerDay < 0 || in.ItemsPerDay > game.MaxCount:
		return "", pages.Invalid("items_per_day", limits)
	}
	if err := c.storeRank(ctx, in); err != nil {
		return "", err
	}
	if err := c.record(ctx, entry{Kind: rankSaved, Detail: in.Name}); err != nil {
		return "", err
	}
	return "The rank " + in.Name + " is saved.", c.announce(ctx, "")
}

func (c *change) removeRank(ctx context.Context, _ pages.None) (string, error) {
	if err := c.enterAsLeader(ctx); err != nil {
		return "", err
	}
	lowest := c.ranks[len(c.ranks)-1]
	switch {
	case len(c.ranks) <= minRanks:
		return "", game.Deny("A guild has at least %d ranks.", minRanks)
	case c.members[len(c.members)-1].Rank == lowest.Rank:
		return "", game.Deny("Some members have the rank %s. Give them another first.", lowest.Name)
	}
	if err := c.queries.DeleteRank(ctx, c.guild.ID, lowest.Rank); err != nil {
		return "", err
	}
	return "The rank " + lowest.Name + " is removed.", c.record(ctx, entry{Kind: rankRemoved, Detail: lowest.Name})
}

type promotion struct {
	Character string `json:"character" doc:"A member's name."`
	Rank      string `json:"rank" doc:"A rank's name or number, or \"+\" for the one above theirs, or \"-\" for the one below."`
}

func (c *change) setRank(ctx context.Context, in promotion) (string, error) {
	if err := c.enterWith(ctx, mayPromote); err != nil {
		return "", err
	}
	m, err := c.junior(in.Character)
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(c.ranks, func(r rank) bool {
		return in.Rank == "+" && r.Rank == m.Rank-1 || in.Rank == "-" && r.Rank == m.Rank+1 ||
			in.Rank == strconv.Itoa(int(r.Rank)) || game.SameName(in.Rank, r.Name)
	})
	if at < 0 {
		return "", pages.Invalid("rank", "The guild has no such rank.")
	}
	to := c.ranks[at]
	said := m.Name + " now has the rank " + to.Name + "."
	switch {
	case to.Rank <= c.own.Rank:
		return "", pages.Forbidden("You may give only the ranks below your own.")
	case to.Rank == m.Rank:
		return said, nil
	}
	if err := c.queries.SetMemberRank(ctx, m.CharacterID, to.Rank); err != nil {
		return "", err
	}
	if err := c.record(ctx, entry{Kind: ranked, SubjectID: m.CharacterID, Detail: to.Name}); err != nil {
		return "", err
	}
	return said, c.announce(ctx, said)
}
