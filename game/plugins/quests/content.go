package quests

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// maxParts is the most goals of a quest, and the most of its rewards and of its choices.
const maxParts = 12

// rules is the content table "quest_log".
type rules struct {
	Size int `content:"size,min=1,max=100,default=25"`
	// NewDay is how long after midnight UTC the daily quests return.
	NewDay time.Duration `content:"new_day,min=0,max=24h"`
}

// A quest is an entry of the content kind "quests".
type quest struct {
	id string
	// handIn says where the Taker is.
	handIn string
	// takerAt is the marker of the Taker.
	takerAt marker

	Name   string `content:"name,required,max=96"`
	Text   string `content:"text,max=4000"`
	Thanks string `content:"thanks,max=4000"`
	Giver  string `content:"giver,ref=npcs"`
	Taker  string `content:"taker,ref=npcs"`

	After   []string `content:"after,ref=quests"`
	Level   int      `content:"level,min=1,default=1"`
	Classes []string `content:"classes,ref=classes"`
	Daily   bool     `content:"daily"`

	Goals   []*goal  `content:"goals"`
	Rewards []Reward `content:"rewards"`
	Choices []Reward `content:"choices"`
}

// names reads the name of each entry of a kind that is another plugin's.
type names map[string]struct {
	Name string `content:"name"`
}

func (v *Service) readContent(c game.Content) {
	var monsters, zones names
	c.Extend("monsters", &monsters)
	c.Extend("zones", &zones)
	c.Decode("quest_log", &v.rules)
	c.Decode("quests", &v.quests)
	v.givenIn, v.deeds = map[string][]*quest{}, map[string]bool{}

	ids, doneSize := slices.Sorted(maps.Keys(v.quests)), len("{}")
	for _, id := range ids {
		q, path := v.quests[id], "quests."+id
		q.id, q.Taker = id, cmp.Or(q.Taker, q.Giver)
		if giver, ok := v.npcs.Find(q.Giver); ok {
			v.givenIn[giver.Zone] = append(v.givenIn[giver.Zone], q)
		}
		if taker, ok := v.npcs.Find(q.Taker); ok {
			q.handIn = taker.Name + ", in " + zones[taker.Zone].Name
			q.takerAt = marker{kind: markReady, zone: taker.Zone, npc: q.Taker, at: taker.Position, placed: true}
		}
		if highest := c.Levels().Max(); q.Level > highest {
			c.Errorf(path+".level", "is more than the highest level, %d, so nobody can take it", highest)
		}
		v.readGoals(c, path+".goals", q.Goals, monsters, zones)
		checkRewards(c, path+".rewards", q.Rewards)
		checkRewards(c, path+".choices", q.Choices)

		before := doneSize
		if doneSize += len(fmt.Sprintf("%q:%d,", id, q.doneAt(time.Unix(1<<32, 0)))); doneSize > game.MaxStateSize && before <= game.MaxStateSize {
			c.Errorf(path, "is more than a character can remember: the ids of all quests must fit in %d bytes", game.MaxStateSize)
		}
	}
	v.checkChains(c, ids)
}

// checkChains reports each cycle, at the entry of "after" that closes it.
func (v *Service) checkChains(c game.Content, ids []string) {
	visited := map[string]bool{}
	var visit func(chain []string)
	visit = func(chain []string) {
		id := chain[len(chain)-1]
		if visited[id] || v.quests[id] == nil {
			return
		}
		visited[id] = true
		for i, earlier := range v.quests[id].After {
			if start := slices.Index(chain, earlier); start >= 0 {
				c.Errorf(fmt.Sprintf("quests.%s.after.%d", id, i), "makes a cycle, so nobody can begin: %s after %s",
					id, strings.Join(chain[start:], " after "))
			}
			visit(append(chain, earlier))
		}
	}
	for _, id := range ids {
		visit([]string{id})
	}
}
