package quests

import (
	"fmt"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/abilities"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
	"github.com/waystone-mmo/waystone/game/plugins/combat"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/lua"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id.
const ID = "quests"

// A Service is what the plugin offers to others: see [game.Use]. Its methods belong on the
// goroutine of the player's zone. One that is given an id which the content lacks fails
// with an error that is no [game.Denial].
type Service struct {
	rules  rules
	quests map[string]*quest
	// givenIn lists the quests that NPCs give, by zone and in order of id.
	givenIn map[string][]*quest
	deeds   map[string]bool

	npcs  *npc.Service
	items *inventory.Service
	// abilities is nil in a game without that plugin.
	abilities *abilities.Service

	// log has the counts of each quest that a character is on. What the content no longer
	// has stays, unseen, in case it returns.
	log game.State[game.Player, map[string]counts]
	// done has each quest that has been finished, with the Unix time for a daily one.
	done game.State[game.Player, map[string]int64]
	// earned is the least experience that the character can have: see [Service.pay].
	earned game.State[game.Player, int64]

	finished game.Counter
}

// Plugin returns the plugin. It provides a *[Service].
func Plugin() game.Plugin {
	return game.Plugin{
		ID: ID, Version: "1.0.0", Setup: setup,
		Requires: []string{inventory.ID, npc.ID}, Optional: []string{combat.ID, abilities.ID},
		Includes: []game.Plugin{attributes.Plugin(), lua.LibraryPlugin()},
	}
}

func setup(s game.Setup) (err error) {
	v := &Service{
		log:      game.PlayerState[map[string]counts](s, "log"),
		done:     game.PlayerState[map[string]int64](s, "done"),
		earned:   game.PlayerState[int64](s, "earned"),
		finished: s.Counter("finished_total", "Quests that players have handed in."),
	}
	if v.npcs, err = game.Use[*npc.Service](s); err != nil {
		return err
	}
	if v.items, err = game.Use[*inventory.Service](s); err != nil {
		return err
	}
	v.abilities, _ = game.Use[*abilities.Service](s)
	library, err := game.Use[*lua.Library](s)
	if err != nil {
		return err
	}
	v.readContent(s.Content())
	v.defineScripts(library)
	game.Provide(s, v)
	game.ExportState(s, v.log)
	game.ExportState(s, v.done)
	s.Actions(new(Offer), new(Accept), new(Progress), new(Finish), new(Abandon))

	game.On(s, v.restoreExperience)
	game.On(s, v.followLostExperience)
	game.On(s, v.killed)
	game.On(s, v.talk)
	s.System("reach", v.creditArrivals)

	game.On(s, v.joined)
	game.On(s, func(_ game.Zone, e *game.HoldingsChanged) { v.refresh(e.Player) })
	game.On(s, func(_ game.Zone, e *game.ChoiceChanged) { v.refresh(e.Player) })
	game.On(s, func(_ game.Zone, e *attributes.LevelChanged) { v.refresh(e.Player) })

	rpc.OnQuestsAccept(s, v.asked(v.accept))
	rpc.OnQuestsReview(s, v.asked(v.review))
	rpc.OnQuestsAbandon(s, v.asked(func(p game.Player, q *quest) error { return v.Abandon(p, q.id) }))
	rpc.OnQuestsFinish(s, v.handIn)
	s.Command(game.Command{
		Name: "setquest", Usage: setUsage, Help: "Starts a quest of yours, ends it with no reward, or forgets it.",
		Role: game.RoleAdmin, Run: v.set,
	})
	return nil
}

func (v *Service) defineScripts(library *lua.Library) {
	library.Define("quest_status", v.Status)
	library.Define("begin_quest", v.Begin)
	library.Define("abandon_quest", v.Abandon)
	library.Define("set_quest_done", v.SetDone)
	library.Define("credit_deed", v.Credit)
	library.Define("finish_quest", func(p game.Player, id string, choice int) error { return v.Finish(p, id, choice, p.TellError) })
}

func (v *Service) find(id string) (*quest, error) {
	if q := v.quests[id]; q != nil {
		return q, nil
	}
	return nil, fmt.Errorf("the content has no [quests.%.64s]", id)
}

const setUsage = "ID active|done|none"

func (v *Service) set(p game.Player, args string) error {
	id, rest, _ := strings.Cut(strings.ToLower(args), " ")
	status := Status(strings.TrimSpace(rest))
	switch {
	case status != Active && status != Done && status != None:
		return game.Deny("Usage: /setquest %s", setUsage)
	case v.quests[id] == nil:
		return errUnknown
	}
	if err := v.SetDone(p, id, status == Done); err != nil || status != Active {
		return err
	}
	return v.Begin(p, id)
}
