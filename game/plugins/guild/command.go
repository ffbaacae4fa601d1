package guild

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
)

const (
	// maxListed is how many names or items one line of chat lists.
	maxListed = 15
	// toldLog is how many of the log's newest lines the command tells.
	toldLog = 10
)

func (v *Service) addCommand(s game.Setup) {
	a := v.actions
	ranking := func(rank string) func(game.Player, string) error {
		return func(p game.Player, name string) error { return a.rank.play(p, promotion{name, rank}) }
	}
	s.Command(game.VerbCommand("guild", "Show your guild, or act in it.",
		game.Verb{Run: func(p game.Player, _ string) error { return look(v, p, v.rosterOf, v.tellRoster) }},
		game.Verb{Usage: "create NAME", Run: func(p game.Player, name string) error { return a.create.play(p, named{name}) }},
		game.Verb{Usage: "invite NAME", Run: func(p game.Player, name string) error { return a.invite.play(p, person{name}) }},
		game.Verb{Usage: "uninvite NAME", Run: func(p game.Player, name string) error { return a.uninvite.play(p, person{name}) }},
		game.Verb{Usage: "accept [GUILD]", Run: func(p game.Player, guild string) error { return a.accept.play(p, choice{guild}) }},
		game.Verb{Usage: "decline [GUILD]", Run: func(p game.Player, guild string) error { return a.decline.play(p, choice{guild}) }},
		game.Verb{Usage: "leave", Run: func(p game.Player, _ string) error { return a.leave.play(p, pages.None{}) }},
		game.Verb{Usage: "kick NAME", Run: func(p game.Player, name string) error { return a.kick.play(p, person{name}) }},
		game.Verb{Usage: "promote NAME", Run: ranking("+")},
		game.Verb{Usage: "demote NAME", Run: ranking("-")},
		game.Verb{Usage: "leader NAME", Run: func(p game.Player, name string) error { return a.lead.play(p, person{name}) }},
		game.Verb{Usage: "motd [TEXT]", Run: v.motdCommand},
		game.Verb{Usage: "bank", Run: func(p game.Player, _ string) error { return look(v, p, v.bankOf(p), v.tellBank) }},
		game.Verb{Usage: "deposit ITEM [COUNT]", Run: func(p game.Player, args string) error { return a.deposit.play(p, parseLot(args)) }},
		game.Verb{Usage: "withdraw ITEM [COUNT]", Run: func(p game.Player, args string) error { return a.withdraw.play(p, parseLot(args)) }},
		game.Verb{Usage: "collect [ITEM] [COUNT]", Run: func(p game.Player, args string) error { return a.collect.play(p, parseLot(args)) }},
		game.Verb{Usage: "log", Run: func(p game.Player, _ string) error { return look(v, p, v.logOf(toldLog), tellLog) }},
		game.Verb{Usage: "disband GUILD", Run: v.disbandCommand},
	))
}

// parseLot reads "ITEM", "ITEM COUNT" or "COUNT ITEM". A count that is too large for a number
// stays too large.
func parseLot(args string) lot {
	words := strings.Fields(args)
	if len(words) > 1 {
		for _, at := range []int{len(words) - 1, 0} {
			if count, ok := game.ParseNumber(words[at]); ok || count != 0 {
				return lot{strings.Join(slices.Delete(words, at, at+1), " "), count}
			}
		}
	}
	return lot{strings.Join(words, " "), 1}
}

func (v *Service) motdCommand(p game.Player, text string) error {
	switch own := game.Get[view](p); {
	case text == "-":
		return v.actions.motd.play(p, message{})
	case text != "":
		return v.actions.motd.play(p, message{text})
	case own == nil || own.standing.Rank == nil:
		return errNoGuild
	case own.standing.Motd == "":
		p.Tell("There is no message of the day.")
	default:
		p.Tell(own.standing.Name + ", message of the day: " + own.standing.Motd)
	}
	return nil
}

// disbandCommand takes the guild's name, since it cannot be undone.
func (v *Service) disbandCommand(p game.Player, name string) error {
	switch own := v.Of(p); {
	case own.GuildID == 0:
		return errNoGuild
	case !game.SameName(own.Guild, name):
		return game.Deny("To disband your guild, type /guild disband %s.", own.Guild)
	}
	return v.actions.disband.play(p, pages.None{})
}

func (v *Service) tellRoster(p game.Player, r roster) {
	var online []string
	for _, m := range r.Members {
		if m.Online {
			online = append(online, m.Name)
		}
	}
	own := v.Of(p)
	p.Tell(fmt.Sprintf("%s. Your rank: %s. Members: %d. Online: %s.", own.Guild, own.RankName, len(r.Members), listed(online, "nobody")))
}

func (v *Service) tellBank(p game.Player, b statement) {
	var lots []string
	for _, id := range sortedItems(b.Goods) {
		lots = append(lots, v.describeLot(entry{Detail: id, Count: b.Items[id]}))
	}
	for _, u := range b.Uniques {
		lots = append(lots, v.describeLot(entry{Detail: u.Item, UniqueID: u.ID}))
	}
	p.Tell("The guild's bank has " + listed(lots, "nothing") + ". " + b.Left.describe(true))
}

func (a allowance) describe(withGold bool) string {
	if a.Gold == unlimited {
		return "You may withdraw any amount."
	} else if !withGold {
		return fmt.Sprintf("Today you may still withdraw %d items.", a.Items)
	}
	return fmt.Sprintf("Today you may still withdraw %d gold and %d items.", a.Gold, a.Items)
}

func tellLog(p game.Player, log pages.List[logLine]) {
	for _, line := range slices.Backward(log.Items) {
		p.Tell(line.At.UTC().Format("2 Jan 15:04 UTC: ") + line.Text)
	}
}

func listed(all []string, none string) string {
	switch {
	case len(all) == 0:
		return none
	case len(all) > maxListed:
		return fmt.Sprintf("%s and %d more", strings.Join(all[:maxListed], ", "), len(all)-maxListed)
	}
	return strings.Join(all, ", ")
}
