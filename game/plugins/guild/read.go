package guild

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/guild/internal/store"
)

// A standing is one character's place in a guild, or outside one.
type standing struct {
	GuildID     pages.ID     `json:"id,omitzero" doc:"Absent if the character is in no guild."`
	Name        string       `json:"name,omitempty"`
	Motd        string       `json:"motd,omitempty"`
	Rank        *rank        `json:"rank,omitempty"`
	Invitations []invitation `json:"invitations,omitempty" doc:"The newest first."`
	Remains     *game.Goods  `json:"remains,omitempty" doc:"What a disbanded guild has left for the character to collect."`
}

type invitation struct {
	ID        pages.ID  `json:"id"`
	Guild     string    `json:"guild"`
	Inviter   string    `json:"inviter"`
	ExpiresAt time.Time `json:"expires_at"`
}

func (s standing) membership() Membership {
	if s.Rank == nil {
		return Membership{}
	}
	return Membership{int64(s.GuildID), s.Name, int(s.Rank.Rank), s.Rank.Name}
}

func (v *Service) readStanding(ctx context.Context, characterID int64) (s standing, err error) {
	row, err := v.queries.GetMembership(ctx, characterID)
	if err == nil {
		s = standing{GuildID: pages.ID(row.ID), Name: row.Name, Motd: row.Motd, Rank: new(rankOf(row.GuildRank))}
	} else if errors.Is(err, pgx.ErrNoRows) {
		var open []store.ListInvitationsRow
		open, err = v.queries.ListInvitations(ctx, characterID, maxInvitations)
		for _, i := range open {
			s.Invitations = append(s.Invitations, invitation{pages.ID(i.ID), i.Guild, i.Inviter, i.ExpiresAt})
		}
	}
	if err != nil {
		return s, err
	}
	guilds, err := v.queries.ListRemains(ctx, characterID)
	if err != nil || len(guilds) == 0 {
		return s, err
	}
	goods, err := v.contents(ctx, v.bank.Of(guilds[0]))
	s.Remains = &goods
	return s, err
}

// readMembership is readStanding for what only a member may see.
func (v *Service) readMembership(ctx context.Context, characterID int64) (standing, error) {
	s, err := v.readStanding(ctx, characterID)
	if err == nil && s.Rank == nil {
		err = errNoGuild
	}
	return s, err
}

func (v *Service) contents(ctx context.Context, holder game.Holder) (game.Goods, error) {
	all, err := v.server.Contents(ctx, holder)
	if err != nil {
		return game.Goods{}, err
	}
	return all[0], nil
}

// A roster is what members see of each other.
type roster struct {
	Members []rosterLine `json:"members" doc:"The most senior first."`
	Ranks   []rank       `json:"ranks"`
	Invited []string     `json:"invited,omitempty"`
}

type rosterLine struct {
	publicMember
	ID       pages.ID `json:"-"`
	Rank     int32    `json:"rank"`
	RankName string   `json:"rank_name"`
	Online   bool     `json:"online"`
	Zone     string   `json:"zone,omitempty"`
}

func (v *Service) readRoster(ctx context.Context, guildID int64) (r roster, err error) {
	members, err := v.queries.ListMembers(ctx, guildID)
	if err != nil {
		return r, err
	}
	if r.Ranks, err = v.readRanks(ctx, guildID); err != nil {
		return r, err
	}
	ids := make([]int64, len(members))
	for i, m := range members {
		ids[i] = m.CharacterID
	}
	present, err := v.server.Presence(ctx, nil, ids...)
	if err != nil {
		return r, err
	}
	for i, m := range members {
		line := rosterLine{publicMember: publicMemberOf(m), ID: pages.ID(m.CharacterID), Rank: m.Rank, Online: present[i].Online, Zone: present[i].Zone}
		if int(m.Rank) < len(r.Ranks) { // unless the ranks have changed between the two reads
			line.RankName = r.Ranks[m.Rank].Name
		}
		r.Members = append(r.Members, line)
	}
	r.Invited, err = v.queries.ListInvited(ctx, guildID)
	return r, err
}

// A statement is the bank as one member sees it.
type statement struct {
	game.Goods
	Left allowance `json:"left_today"`
}

func (v *Service) readBank(ctx context.Context, s standing, accountID int64) (b statement, err error) {
	if b.Goods, err = v.contents(ctx, v.bank.Of(int64(s.GuildID))); err != nil {
		return b, err
	}
	b.Left, err = v.allowance(ctx, int64(s.GuildID), accountID, *s.Rank)
	return b, err
}

// A summary is a guild in the public list.
type summary struct {
	ID        pages.ID  `json:"id"`
	Name      string    `json:"name"`
	World     string    `json:"world"`
	Leader    string    `json:"leader"`
	Size      int64     `json:"size" doc:"How many members it has."`
	CreatedAt time.Time `json:"created_at"`

	cursor string
}

// readGuilds returns a page of all guilds, by name.
func (v *Service) readGuilds(r *pages.Request, _ pages.None) (pages.List[summary], error) {
	key, world, _ := strings.Cut(r.Paging.Cursor, "/") // no name has a slash
	rows, err := v.queries.ListGuilds(r.Context(), store.ListGuildsParams{
		AfterKey: key, AfterWorld: world, Search: game.NameKey(r.Paging.Search), PageSize: r.Paging.Limit(),
	})
	guilds := make([]summary, len(rows))
	for i, g := range rows {
		guilds[i] = summary{pages.ID(g.ID), g.Name, g.World, g.Leader, g.Members, g.CreatedAt, g.NameKey + "/" + g.World}
	}
	return pages.Cut(guilds, r.Paging, func(g summary) string { return g.cursor }), err
}

// A profile is all that the public sees of a guild. Its only text by players is names.
type profile struct {
	summary
	Members []publicMember `json:"members" doc:"The most senior first."`

	motd string
}

type publicMember struct {
	Name     string    `json:"name"`
	Level    int32     `json:"level"`
	JoinedAt time.Time `json:"joined_at"`
}

func publicMemberOf(m member) publicMember { return publicMember{m.Name, m.Level, m.JoinedAt} }

func (v *Service) readProfile(r *pages.Request, _ pages.None) (profile, error) {
	g, err := v.queries.GetGuild(r.Context(), r.ID("guild"))
	if errors.Is(err, pgx.ErrNoRows) {
		return profile{}, errNoSuchGuild
	} else if err != nil {
		return profile{}, err
	}
	members, err := v.queries.ListMembers(r.Context(), g.ID)
	p := profile{summary: summary{ID: pages.ID(g.ID), Name: g.Name, World: g.World, Size: int64(len(members)), CreatedAt: g.CreatedAt}, motd: g.Motd}
	for _, m := range members {
		if p.Members = append(p.Members, publicMemberOf(m)); m.Rank == leaderRank {
			p.Leader = m.Name
		}
	}
	return p, err
}
