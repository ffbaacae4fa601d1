package guild

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/a-h/templ"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/guild/internal/store"
)

const (
	uniqueViolation = "23505"
	// maxReason is the length of the reason for disbanding, in characters.
	maxReason = 300
)

func (v *Service) addAdmin(s game.Setup) {
	admin := pages.Admin(s)
	admin.Page("/guilds", v.listPage, pages.InNav("Guilds"))
	page := admin.Page("/guilds/{guild}", v.staffPage)
	admin.CharacterSection(func(r *pages.Request) (templ.Component, error) {
		s, err := v.readStanding(r.Context(), r.Character.ID)
		if err != nil || s.Rank == nil && s.Remains == nil {
			return nil, err
		}
		return staffSection(s), nil
	})
	pages.Call(admin, "GET /guilds", "List the guilds, by name", v.readGuilds)
	pages.Call(admin, "GET /guilds/{guild}", "A guild, with its members and its bank", v.readDossier)

	staffAction(v, admin, page, "rename", "Rename a guild, and retire its old name", (*change).rename)
	staffAction(v, admin, page, "leader", "Make a member the leader", (*change).replaceLeader)
	staffAction(v, admin, page, "clear_motd", "Remove the message of the day", (*change).clearMotd)
	staffAction(v, admin, page, "disband", "Disband a guild, and leave its bank to a character", (*change).shutDown)
}

// staffAction offers a change as a form and as a call. do returns the audit entry's detail.
func staffAction[In any](v *Service, admin *pages.Site, page *pages.Page, name, summary string, do func(*change, context.Context, In) (string, error)) {
	handle := func(r *pages.Request, in In) error {
		_, err := game.Transact(r.Context(), v.server, "staff_"+name, r.Key, func(ctx context.Context, tx game.Tx) (none pages.None, err error) {
			c := v.change(tx)
			if err := c.lock(ctx, r.ID("guild")); err != nil {
				return none, err
			}
			detail, err := do(c, ctx, in)
			if err != nil {
				return none, err
			}
			return none, r.Audit(tx, c.guild.Name, detail)
		})
		if name == "disband" {
			r.Redirect("/guilds")
		}
		return err
	}
	pages.Form(page, name, handle)
	pages.CallNoContent(admin, "POST /guilds/{guild}/"+name, summary, handle, pages.Audited(name))
}

// A dossier is what staff see of a guild.
type dossier struct {
	summary
	roster
	Motd string     `json:"motd,omitempty" doc:"For moderators and above, as guild chat is."`
	Bank game.Goods `json:"bank"`
}

func (v *Service) readDossier(r *pages.Request, _ pages.None) (d dossier, err error) {
	p, err := v.readProfile(r, pages.None{})
	if err != nil {
		return d, err
	}
	if d.summary = p.summary; r.Account.Role.AtLeast(game.RoleModerator) {
		d.Motd = p.motd
	}
	if d.roster, err = v.readRoster(r.Context(), int64(p.ID)); err != nil {
		return d, err
	}
	d.Bank, err = v.contents(r.Context(), v.bank.Of(int64(p.ID)))
	return d, err
}

func (v *Service) staffPage(r *pages.Request) (templ.Component, error) {
	d, err := v.readDossier(r, pages.None{})
	if err != nil {
		return nil, err
	}
	log, err := v.readLog(r.Context(), int64(d.ID), r.Paging)
	return staffProfile(d, log, r.Account.Role.AtLeast(game.RoleModerator)), err
}

// rename may give any name that is free, even one that passes for staff or was retired.
func (c *change) rename(ctx context.Context, in named) (string, error) {
	name, err := parseName(in.Name)
	if err != nil {
		return "", err
	}
	err = c.queries.RenameGuild(ctx, store.RenameGuildParams{ID: c.guild.ID, Name: name.Text, NameKey: name.Key, NameShape: name.Shape})
	if pg, ok := errors.AsType[*pgconn.PgError](err); ok && pg.Code == uniqueViolation {
		return "", errTaken
	} else if err != nil {
		return "", err
	}
	if err := c.queries.RetireName(ctx, c.guild.NameKey, c.guild.NameShape); err != nil {
		return "", err
	}
	if err := c.queries.ReviveName(ctx, name.Key, name.Shape); err != nil {
		return "", err
	}
	if err := c.record(ctx, entry{Kind: renamed, Detail: name.Text}); err != nil {
		return "", err
	}
	return "to " + name.Text, c.announce(ctx, "Staff have renamed your guild to "+name.Text+".")
}

func (c *change) replaceLeader(ctx context.Context, in person) (string, error) {
	m, err := c.member(in.Character)
	if err != nil {
		return "", err
	}
	if m.Rank == leaderRank {
		return "", pages.Invalid("character", m.Name+" leads the guild already.")
	}
	return "to " + m.Name, c.appoint(ctx, m)
}

func (c *change) clearMotd(ctx context.Context, _ pages.None) (string, error) {
	if err := c.queries.SetMotd(ctx, store.SetMotdParams{ID: c.guild.ID}); err != nil {
		return "", err
	}
	if err := c.record(ctx, entry{Kind: motdCleared}); err != nil {
		return "", err
	}
	return "", c.announce(ctx, "")
}

type shutdown struct {
	Reason    string `json:"reason" doc:"The members are told it."`
	Character string `json:"character,omitempty" doc:"Who may collect what is in the bank. By default, the leader."`
}

func (c *change) shutDown(ctx context.Context, in shutdown) (string, error) {
	reason := game.CleanText(in.Reason)
	if n := utf8.RuneCountInString(reason); n == 0 || n > maxReason {
		return "", pages.Invalid("reason", fmt.Sprintf("Give a reason of at most %d characters.", maxReason))
	}
	heir := game.Identity{Name: "nobody"}
	if in.Character != "" {
		found, err := c.locate(ctx, in.Character)
		if err != nil {
			return "", err
		}
		heir.CharacterID = found.CharacterID
	} else if len(c.members) > 0 {
		heir.CharacterID = c.members[0].CharacterID
	}
	if heir.CharacterID != 0 {
		var err error
		if heir, err = c.tx.LockCharacter(ctx, heir.CharacterID); err != nil {
			return "", err
		}
	}
	if err := c.queries.RetireName(ctx, c.guild.NameKey, c.guild.NameShape); err != nil {
		return "", err
	}
	detail := fmt.Sprintf("%s (the bank, %s, goes to %s)", reason, c.bank.Of(c.guild.ID), heir.Name)
	return detail, c.dissolve(ctx, heir.CharacterID, "Staff have disbanded your guild: "+reason)
}
