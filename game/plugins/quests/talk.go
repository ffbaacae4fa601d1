package quests

import (
	"errors"
	"fmt"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// A topic is a quest that a player can raise with an NPC.
type topic struct {
	*quest
	ready bool
}

func (t topic) choice() string {
	if t.ready {
		return "Hand in: " + t.Name
	}
	return "Quest: " + t.Name
}

// topics lists what p can hand in to an NPC of p's zone, and then what it would give them.
func (v *Service) topics(p game.Player, who string) (topics []topic) {
	for _, q := range v.active(p) {
		if q.Taker == who && v.status(p, q) == Ready {
			topics = append(topics, topic{q, true})
		}
	}
	for _, q := range v.givenIn[p.Zone().ID()] {
		if q.Giver == who && v.offered(p, q) {
			topics = append(topics, topic{q, false})
		}
	}
	return topics
}

func (v *Service) talk(_ game.Zone, talk *npc.Talk) {
	p := talk.Player
	if talk.Choice == "" {
		for _, g := range v.advance(p, 1, func(g *goal) bool { return g.Talk == talk.NPC }) {
			if g.Says != "" {
				talk.Reply(g.Says, []string{"Goodbye."})
			}
		}
	}
	for _, t := range v.topics(p, talk.NPC) {
		switch talk.Choice {
		case "":
			talk.AddChoice(t.choice())
		case t.choice():
			v.show(p, t)
			return
		}
	}
}

// show puts a quest before p, to accept or to finish.
func (v *Service) show(p game.Player, t topic) {
	var goals, rewards, things []string
	var choices []int64
	add := func(r Reward, choice int) {
		if hasClass(p, r.Classes) {
			rewards, things, choices = append(rewards, v.describe(r)), append(things, r.thing()), append(choices, int64(choice))
		}
	}
	for _, r := range t.Rewards {
		add(r, 0)
	}
	for i, r := range t.Choices {
		add(r, i+1)
	}
	if t.ready {
		rpc.QuestsOffer(p, t.id, t.Name, t.Thanks, nil, true, rewards, things, choices)
		return
	}
	for _, g := range t.Goals {
		if goals = append(goals, g.Text); g.Count > 1 {
			goals[len(goals)-1] += fmt.Sprintf(" (%d)", g.Count)
		}
	}
	if t.Taker != t.Giver {
		goals = append(goals, "Go to "+t.handIn)
	}
	rpc.QuestsOffer(p, t.id, t.Name, t.Text, goals, false, rewards, things, choices)
}

// thing names what a client may draw for r.
func (r Reward) thing() string {
	switch {
	case r.Item != "":
		return "item:" + r.Item
	case r.Ability != "":
		return "ability:" + r.Ability
	}
	return ""
}

// asked makes the handler of a client's call about a quest.
func (v *Service) asked(handle func(game.Player, *quest) error) func(game.Player, string) error {
	return func(p game.Player, id string) error {
		if q := v.quests[id]; q != nil {
			return handle(p, q)
		}
		return errUnknown
	}
}

// refuse tells p's quest window of a refusal, and returns err.
func refuse(p game.Player, q *quest, err error) error {
	if denial, denied := errors.AsType[game.Denial](err); denied {
		rpc.QuestsRefused(p, q.id, string(denial))
	}
	return err
}

func (v *Service) accept(p game.Player, q *quest) error {
	if q.Giver == "" {
		return refuse(p, q, errNotOffered)
	}
	err := v.npcs.CheckTalking(p, q.Giver)
	switch {
	case err != nil:
	case !v.offered(p, q):
		err = errNotOffered
	case len(v.active(p)) >= v.rules.Size:
		err = errLogFull
	default:
		err = v.Begin(p, q.id)
	}
	return refuse(p, q, err)
}

func (v *Service) review(p game.Player, q *quest) error {
	err := v.checkTaker(p, q)
	if err == nil {
		v.show(p, topic{q, true})
	}
	return err
}

func (v *Service) checkTaker(p game.Player, q *quest) error {
	if err := v.checkReady(p, q); err != nil || q.Taker == "" {
		return err
	}
	return v.npcs.CheckTalking(p, q.Taker)
}

func (v *Service) handIn(p game.Player, id string, choice int64) error {
	q := v.quests[id]
	if q == nil {
		return errUnknown
	}
	err := v.checkTaker(p, q)
	if err == nil {
		err = v.Finish(p, id, int(choice), func(err error) {
			if p.TellError(refuse(p, q, err)); err == nil {
				v.showNext(p, q)
			}
		})
	}
	return refuse(p, q, err)
}

// showNext goes on to the quest that follows q, if its taker gives one.
func (v *Service) showNext(p game.Player, q *quest) {
	if q.Taker == "" || v.npcs.CheckTalking(p, q.Taker) != nil {
		return
	}
	for _, t := range v.topics(p, q.Taker) {
		if !t.ready && slices.Contains(t.After, q.id) {
			v.show(p, t)
			return
		}
	}
}
