package quests

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/attributes"
)

// A Reward is something that a quest gives: any of an item, experience and an ability.
type Reward struct {
	// Item may be [game.Gold]. A Count of 0 means 1.
	Item       string `content:"item,ref=items"`
	Count      int64  `content:"count,min=1,max=1000000000"`
	Experience int64  `content:"experience,min=0,max=1000000000000"`
	Ability    string `content:"ability,ref=abilities"`
	// Classes, if any, are the only ones that get it.
	Classes []string `content:"classes,ref=classes"`
}

func checkRewards(c game.Content, list string, rewards []Reward) {
	if len(rewards) > maxParts {
		c.Errorf(list, "has more than %d entries", maxParts)
	}
	for i, r := range rewards {
		switch path := fmt.Sprintf("%s.%d", list, i); {
		case r.Item == "" && r.Count > 0:
			c.Errorf(path+".count", "needs an item")
		case r.Item == "" && r.Experience == 0 && r.Ability == "":
			c.Errorf(path, "needs an item, experience or an ability")
		}
	}
}

func (r Reward) count() int64 {
	if r.Count == 0 {
		return 1
	}
	return r.Count
}

// describe returns words such as "30 gold, 80 experience".
func (v *Service) describe(rewards ...Reward) string {
	var parts []string
	for _, r := range rewards {
		if r.Item != "" {
			parts = append(parts, v.items.Describe(r.Item, r.count()))
		}
		if r.Experience > 0 {
			parts = append(parts, fmt.Sprintf("%d experience", r.Experience))
		}
		if r.Ability != "" {
			parts = append(parts, "Ability: "+v.abilities.Name(r.Ability))
		}
	}
	return strings.Join(parts, ", ")
}

// Finish hands in a quest that is [Ready], wherever p is. The choice counts from 1 in the
// content's list, and is 0 if none is for p's class. Unless it fails at once, it calls done
// when the rewards have been committed or refused.
func (v *Service) Finish(p game.Player, id string, choice int, done func(error)) error {
	q, err := v.find(id)
	if err != nil {
		return err
	}
	if err := v.checkReady(p, q); err != nil {
		return err
	}
	finish := &Finish{Player: p, Quest: id, Rewards: slices.Clone(q.Rewards)}
	if isFor := func(r Reward) bool { return hasClass(p, r.Classes) }; choice >= 1 && choice <= len(q.Choices) && isFor(q.Choices[choice-1]) {
		finish.Rewards = append(finish.Rewards, q.Choices[choice-1])
	} else if choice != 0 || slices.ContainsFunc(q.Choices, isFor) {
		return game.Deny("Choose one of the rewards.")
	}
	notFor := func(r Reward) bool { return !hasClass(p, r.Classes) }
	finish.Rewards = slices.DeleteFunc(finish.Rewards, notFor)
	if err := p.Zone().Allow(finish); err != nil {
		return err
	}
	finish.Rewards = slices.DeleteFunc(finish.Rewards, notFor) // of those that a hook has added
	for _, r := range finish.Rewards {
		if r.Ability != "" && (v.abilities == nil || v.abilities.Name(r.Ability) == "") {
			return fmt.Errorf("a hook rewards the quest %s with the ability %.64q, which the content lacks", id, r.Ability)
		}
	}
	v.pay(p, q, finish, done)
	return nil
}

func (v *Service) checkReady(p game.Player, q *quest) error {
	switch v.status(p, q) {
	case Ready:
		return nil
	case Active:
		return errNotReady
	default:
		return errNotActive
	}
}

// pay commits the rewards, and the record that q is done, in one transfer.
//
// Experience cannot be in a transfer, since it is written behind. So the transfer saves
// the total that the player is about to have, and a character that is loaded with less
// is raised to it. However often that is tried, it pays once.
func (v *Service) pay(p game.Player, q *quest, finish *Finish, done func(error)) {
	z, gain, earned := p.Zone(), &attributes.ExperienceGained{Player: p}, int64(0)
	t := game.Transfer{Reason: "quest " + q.id, Changes: []game.Change{
		v.log.Change(p, deleting[counts](q.id)),
		v.done.Change(p, putting(q.id, q.doneAt(z.Time()))),
		v.earned.Change(p, func(least *int64) { *least = max(*least, earned) }),
	}}
	for _, g := range q.Goals {
		if g.kind == collect {
			t.Moves = append(t.Moves, game.Move{From: p, Item: g.Collect, Count: g.Count})
		}
	}
	for _, r := range finish.Rewards {
		if gain.Amount = plus(gain.Amount, r.Experience); r.Item != "" {
			t.Moves = append(t.Moves, game.Move{To: p, Item: r.Item, Count: r.count()})
		}
		if r.Ability != "" {
			t.Changes = append(t.Changes, v.abilities.Granting(p, r.Ability))
		}
	}
	t.Check = func() error {
		if err := v.checkHandOver(p, q); err != nil {
			return err
		}
		if gain.Amount > 0 && z.Allow(gain) != nil {
			gain.Amount = 0
		}
		earned = plus(p.Stats().Experience, gain.Amount)
		return nil
	}
	z.Transfer(t, func(err error) {
		if err == nil {
			v.paid(p, q, finish, gain)
		}
		done(err)
	})
}

// checkHandOver runs when the transfer's turn has come, after any that asked for the same.
func (v *Service) checkHandOver(p game.Player, q *quest) error {
	if err := v.checkReady(p, q); err != nil {
		return err
	}
	for _, g := range q.Goals {
		if g.kind == collect {
			if err := v.items.CheckSpare(p, g.Collect, g.Count); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *Service) paid(p game.Player, q *quest, finish *Finish, gain *attributes.ExperienceGained) {
	news := "Quest complete: " + q.Name + "."
	if got := v.describe(finish.Rewards...); got != "" {
		news += " You get: " + got + "."
	}
	p.Tell(news)
	if gain.Amount > 0 {
		setExperience(p, plus(p.Stats().Experience, gain.Amount))
		p.Zone().Emit(gain)
	}
	v.lowerEarned(p) // in case some was lost during the commit
	v.finished.Add(1)
	v.refresh(p)
	p.Zone().Emit(finish)
}

func (v *Service) restoreExperience(_ game.Zone, e *game.Joined) {
	if earned := v.earned.Get(e.Player); e.Player.Stats().Experience < earned {
		setExperience(e.Player, earned)
	}
}

// followLostExperience keeps the next login from giving back what staff or a penalty take.
func (v *Service) followLostExperience(_ game.Zone, e *game.StatsChanged) {
	if e.Player.Stats().Experience < e.Old.Experience {
		v.lowerEarned(e.Player)
	}
}

func (v *Service) lowerEarned(p game.Player) {
	if now := p.Stats().Experience; now < v.earned.Get(p) {
		p.TellError(v.earned.Set(p, now))
	}
}

func setExperience(p game.Player, total int64) {
	stats := p.Stats()
	stats.Experience = total
	p.SetStats(stats)
}

// plus adds an amount, if it is positive, with no overflow.
func plus(total, amount int64) int64 { return total + min(max(amount, 0), math.MaxInt64-max(total, 0)) }
