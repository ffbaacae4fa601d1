package guild

import (
	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
)

// ownPath is where a character's own guild is, among the pages and in the JSON API.
const ownPath = "/characters/{id}/guild"

func (v *Service) addPortal(s game.Setup) {
	portal, a := pages.Portal(s), v.actions
	portal.Page("/guilds", v.listPage, pages.Public(), pages.InNav("Guilds"))
	portal.Page("/guilds/{guild}", v.profilePage, pages.Public())
	portal.CharacterSection(v.portalSection)
	home := portal.Page(ownPath, v.homePage)
	bank := portal.Page(ownPath+"/bank", v.bankPage)
	ranks := portal.Page(ownPath+"/ranks", v.ranksPage)
	portal.Page(ownPath+"/log", v.logPage)

	pages.Call(portal, "GET /guilds", "List the guilds, by name", v.readGuilds, pages.Public())
	pages.Call(portal, "GET /guilds/{guild}", "A guild and its members", v.readProfile, pages.Public())
	pages.Call(portal, "GET "+ownPath, "A character's guild and rank, or its invitations", func(r *pages.Request, _ pages.None) (standing, error) {
		return v.readStanding(r.Context(), r.Character.ID)
	})
	pages.Call(portal, "GET "+ownPath+"/members", "Its guild's members and ranks", ofMember(v, func(r *pages.Request, s standing) (roster, error) {
		return v.rosterOf(r.Context(), s)
	}))
	pages.Call(portal, "GET "+ownPath+"/bank", "Its guild's bank", ofMember(v, func(r *pages.Request, s standing) (statement, error) {
		return v.readBank(r.Context(), s, r.Account.ID)
	}))
	pages.Call(portal, "GET "+ownPath+"/log", "Its guild's log, newest first", ofMember(v, func(r *pages.Request, s standing) (pages.List[logLine], error) {
		return v.readLog(r.Context(), int64(s.GuildID), r.Paging)
	}))

	a.create.serve(portal, home, "Found a guild")
	a.invite.serve(portal, home, "Invite a character")
	a.uninvite.serve(portal, home, "Take an invitation back")
	a.accept.serve(portal, home, "Accept an invitation")
	a.decline.serve(portal, home, "Decline an invitation")
	a.leave.serve(portal, home, "Leave the guild")
	a.kick.serve(portal, home, "Remove a member")
	a.rank.serve(portal, home, "Change a member's rank")
	a.lead.serve(portal, home, "Make another member the leader")
	a.motd.serve(portal, home, "Set the message of the day")
	a.disband.serve(portal, home, "Disband the guild")
	a.collect.serve(portal, home, "Take what a disbanded guild has left")
	a.deposit.serve(portal, bank, "Put gold or an item in the bank")
	a.withdraw.serve(portal, bank, "Take gold or an item from the bank")
	a.saveRank.serve(portal, ranks, "Change or add a rank")
	a.removeRank.serve(portal, ranks, "Remove the lowest rank")
}

// serve offers the action as a form of page, and as a call.
func (a action[In]) serve(portal *pages.Site, page *pages.Page, summary string) {
	pages.Form(page, a.name, a.form)
	pages.Call(portal, "POST "+ownPath+"/"+a.name, summary, a.call)
}

// ofMember makes a call that only a member may make.
func ofMember[T any](v *Service, read func(*pages.Request, standing) (T, error)) func(*pages.Request, pages.None) (T, error) {
	return func(r *pages.Request, _ pages.None) (found T, err error) {
		s, err := v.readMembership(r.Context(), r.Character.ID)
		if err != nil {
			return found, err
		}
		return read(r, s)
	}
}

func (v *Service) listPage(r *pages.Request) (templ.Component, error) {
	list, err := v.readGuilds(r, pages.None{})
	return guildList(list), err
}

func (v *Service) profilePage(r *pages.Request) (templ.Component, error) {
	p, err := v.readProfile(r, pages.None{})
	if err != nil {
		return nil, err
	}
	characters, err := r.Characters()
	var own []pages.Character
	for _, c := range characters {
		for _, m := range p.Members {
			if m.Name == c.Name {
				own = append(own, c)
			}
		}
	}
	return guildProfile(p, own), err
}

func (v *Service) portalSection(r *pages.Request) (templ.Component, error) {
	s, err := v.readStanding(r.Context(), r.Character.ID)
	return ownSection(r.Character, s), err
}

func (v *Service) homePage(r *pages.Request) (templ.Component, error) {
	s, err := v.readStanding(r.Context(), r.Character.ID)
	if err != nil || s.Rank == nil {
		return outside(r.Character, s, v.rules.Cost), err
	}
	members, err := v.rosterOf(r.Context(), s)
	return membersTab(r.Character, s, members), err
}

func (v *Service) bankPage(r *pages.Request) (templ.Component, error) {
	s, err := v.readMembership(r.Context(), r.Character.ID)
	if err != nil {
		return nil, err
	}
	bank, err := v.readBank(r.Context(), s, r.Account.ID)
	if err != nil {
		return nil, err
	}
	bag, err := v.contents(r.Context(), game.Bag(r.Character.ID))
	return bankTab(r.Character, s, bank, bag), err
}

func (v *Service) ranksPage(r *pages.Request) (templ.Component, error) {
	s, err := v.readMembership(r.Context(), r.Character.ID)
	if err != nil {
		return nil, err
	}
	ranks, err := v.readRanks(r.Context(), int64(s.GuildID))
	return ranksTab(r.Character, s, ranks), err
}

func (v *Service) logPage(r *pages.Request) (templ.Component, error) {
	s, err := v.readMembership(r.Context(), r.Character.ID)
	if err != nil {
		return nil, err
	}
	log, err := v.readLog(r.Context(), int64(s.GuildID), r.Paging)
	return logTab(r.Character, s, log), err
}
