package guild_test

import (
	"testing"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/pagetest"
)

func TestOfficersManageTheGuildOnThePortal(t *testing.T) {
	w := start(t, "")
	ann, bob := w.join("Ann"), w.join("Bob")
	leader, member, visitor := w.portal(ann), w.portal(bob), w.portal(nil)
	ann.Leave()

	create := leader.Get(home(ann)).Form("create")
	create.Submit("name", "x").Want(422, "must have 3 to 24 characters", `value="x"`)
	page := create.Submit("name", "Owls").Follow().Want(200, "You have founded Owls.")
	page.Form("motd").Submit("text", "<script>secret</script>").Follow().Want(200, "<script>secret</script>").Lacks("<script>secret")
	page.Form("invite").Submit("character", "Bob").Follow().Want(200, "invited")
	w.told(bob, "Ann invites you")
	member.Get(home(bob)).Form("accept").Submit().Follow().Want(200, "Bob has the rank Recruit.").Lacks("/invite", "/kick", "/motd")
	w.wantTag(bob, "Owls")
	member.Post(home(bob)+"/kick", "character", "Ann").Want(403, "may not remove members")
	member.Post(home(ann)+"/kick", "character", "Bob").Want(404)
	member.Call("POST", home(bob)+"/save_rank", pagetest.JSON{"rank": 3, "name": "Mine", "kick": true}).Want(403)

	deposit := leader.Get(home(ann) + "/bank").Form("deposit")
	deposit.Submit("count", "500").Follow().Want(200, "You deposit 500 gold.")
	deposit.Submit("count", "500").Follow().Want(200, "You deposit 500 gold.")
	w.wantIn(firstBank, game.Gold, 500)

	ranks := leader.Get(home(ann) + "/ranks")
	ranks.Form("rank-3").Submit("gold_per_day", "-1").Want(422, "A daily limit is from 0")
	ranks.Form("rank-3").Submit("name", "officer").Want(422, "Another rank has that name.")
	ranks.Form("rank-3").Submit("name", "Fledgling", "invite", "on", "gold_per_day", "7").Want(303)
	ranks.Form("remove_rank").Submit().Want(409, "Some members have the rank Fledgling.")
	ranks.Form("rank-4").Submit("name", "Egg").Follow().Form("remove_rank").Submit().Follow().Want(200, "The rank Egg is removed.")
	member.Get(home(bob)+"/bank").Want(200, "withdraw 7 gold and 0 items").Form("withdraw").Submit("count", "7").Want(303)
	if gold := bob.Player().Holding(game.Gold); gold != 5007 {
		t.Errorf("in the game, Bob has %d gold", gold)
	}
	member.Call("GET", home(bob)+"/bank", nil).Want(200, `"gold":493`, `"left_today":{"gold":0`)
	member.Call("GET", home(bob)+"/members", nil).Want(200, `"rank_name":"Fledgling","online":true`)
	next := member.Call("GET", home(bob)+"/log?limit=1", nil).Want(200, "Bob withdrew 7 gold.").Field("next_cursor")
	member.Get(home(bob)+"/log?cursor="+next).Want(200, "Ann founded the guild.").Lacks("withdrew", "%!")

	visitor.Get("/guilds/1").Want(200, "Owls", "Bob").Lacks("secret", "Fledgling", "493", "online")
	visitor.Call("GET", "/guilds/1", nil).Want(200, `"leader":"Ann"`).Lacks("secret")
	visitor.Get("/guilds/2").Want(404)
	leader.Get(home(ann)).Form("kick").Submit().Follow().Want(200, "Bob has been removed")
	member.Call("GET", home(bob)+"/bank", nil).Want(409, "not in a guild")
}

func TestThePublicListIsSearchedAndPaged(t *testing.T) {
	w := start(t, "")
	for character, name := range map[string]string{"Ann": "Night Owls", "Bob": "Larks", "Cat": "Day Owls"} {
		w.do(w.join(character), "/guild create "+name, "You have founded")
	}
	visitor := w.portal(nil)
	visitor.HTMX("/guilds", "results").Get("/guilds?q=OWL").Want(200, "Day Owls", "Night Owls").Lacks("Larks", "<html")
	visitor.Get("/guilds?q=%25%00&cursor=%ff").Want(200, "Nothing matches")
	next := visitor.Call("GET", "/guilds?limit=2", nil).Want(200, "Day Owls", "Larks").Lacks("Night").Field("next_cursor")
	visitor.Call("GET", "/guilds?cursor="+next, nil).Want(200, "Night Owls").Lacks("Larks")
}

func TestStaffRenameAndDisband(t *testing.T) {
	w := start(t, "")
	ann := w.Join(gametest.Character{Name: "Ann", Holdings: map[string]int64{game.Gold: 9, "hide": 3}, Uniques: []game.Unique{{Item: "sword"}}})
	bob, eve := w.join("Bob"), w.join("Eve")
	w.owls(ann, bob)
	w.do(eve, "/guild create Larks", "You have founded")
	for _, line := range []string{"deposit gold 9", "deposit hide 3", "deposit #1"} {
		w.do(ann, "/guild "+line, "You deposit")
	}
	w.do(ann, "/guild motd Rude words", "is set")
	viewer, staff := w.admin(game.RoleViewer), w.admin(game.RoleModerator)

	viewer.Get("/characters/1").Want(200, `href="/guilds/1"`)
	viewer.Get("/guilds/1").Want(200, "Boar hide", "Ann deposited 9 gold.").Lacks("Rude words", "/rename")
	viewer.Call("GET", "/guilds/1", nil).Want(200).Lacks("Rude words")
	viewer.Call("POST", "/guilds/1/rename", pagetest.JSON{"name": "Doves"}).Want(403)

	page := staff.Get("/guilds/1").Want(200, "Rude words")
	page.Form("clear_motd").Submit().Follow().Lacks("Rude words")
	page.Form("rename").Submit("name", "LARKS").Want(422, "That name is taken")
	page.Form("rename").Submit("name", "Doves").Want(303)
	w.told(bob, "Staff have renamed your guild to Doves.")
	w.wantTag(bob, "Doves")
	staff.Call("POST", "/guilds/1/leader", pagetest.JSON{"character": "Bob"}).Want(204)
	w.told(bob, "You now lead")

	bob.Leave()
	disband := staff.Get("/guilds/1").Form("disband")
	disband.Submit().Want(422, "Give a reason")
	disband.Submit("reason", "Cheating").Leads("/guilds")
	disband.Submit("reason", "Cheating").Want(303)
	w.told(ann, "Staff have disbanded your guild: Cheating")
	w.wantTag(ann, "")
	staff.Get("/audit").Want(200, "guild.rename", "to Doves", "Cheating (the bank, guild.bank:1, goes to Bob)")

	w.do(ann, "/guild create 0wls", "out of use")
	w.do(ann, "/guild create Doves", "out of use")
	w.do(ann, "/guild collect", "No guild has left you anything.")
	w.portal(bob).Get(home(bob)).Form("collect").Submit("item", "sword#1").Follow().Want(200, "You collect Iron sword #1. There is more.")
	bob.Rejoin()
	w.told(bob, "Type /guild collect")
	w.do(bob, "/guild collect", "You collect 9 gold.")
	w.do(bob, "/guild collect", "You collect 3 Boar hide.")
	w.do(bob, "/guild collect", "No guild has left you anything.")
	if left := w.Contents(firstBank); !left.Empty() {
		t.Errorf("the bank still has %v", left)
	}
}
