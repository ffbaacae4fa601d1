package quests

import (
	"cmp"
	"fmt"

	"github.com/waystone-mmo/waystone/game"
)

// The kinds of goal, which are also their keys in the content.
const (
	kill    = "kill"
	collect = "collect"
	talk    = "talk"
	reach   = "reach"
	deed    = "deed"
)

// defaultRadius is how near a place counts as reaching it, in metres.
const defaultRadius = 5

// A goal is one thing that a quest asks for.
type goal struct {
	kind, target string
	// key is what its count is saved under. It comes from what is asked, and not from its
	// place in the list, so goals can be reordered, added and removed.
	key    string
	marker marker

	Kill    string `content:"kill,ref=monsters"`
	Collect string `content:"collect,ref=items"`
	Talk    string `content:"talk,ref=npcs"`
	Reach   string `content:"reach,ref=zones"`
	Deed    string `content:"deed,max=64"`

	Count int64  `content:"count,min=1,max=1000000000,default=1"`
	Text  string `content:"text,max=200"`
	// Says is the NPC's answer, for a goal to talk.
	Says string `content:"says,max=4000"`

	// Zone and At are where the map points. A goal to reach must come within Radius of At,
	// unless it has an Area.
	Zone   string      `content:"zone,ref=zones"`
	At     *game.Place `content:"at"`
	Area   string      `content:"area,max=96"`
	Radius float64     `content:"radius,min=0.5,max=2048"`
}

// counts are how far a character has come with each goal of a quest, by key.
type counts map[string]int64

func (v *Service) readGoals(c game.Content, list string, goals []*goal, monsters, zones names) {
	if len(goals) > maxParts {
		c.Errorf(list, "has more than %d entries", maxParts)
	}
	taken := map[string]bool{}
	for i, g := range goals {
		path := fmt.Sprintf("%s.%d", list, i)
		if !g.findKind() {
			c.Errorf(path, "needs exactly one of kill, collect, talk, reach and deed")
			continue
		}
		g.check(c, path)
		if taken[g.key] {
			c.Errorf(path, "asks for the same as an earlier goal; raise that one's count instead")
		}
		taken[g.key] = true

		g.marker = marker{kind: markGoal, zone: cmp.Or(g.Reach, g.Zone)}
		if g.At != nil {
			place := c.Resolve(path+".at", g.marker.zone, *g.At)
			g.marker.at, g.marker.placed, g.Radius = place.Position, true, cmp.Or(g.Radius, place.Radius, defaultRadius)
		}
		switch g.kind {
		case kill:
			g.Text = cmp.Or(g.Text, "Defeat: "+monsters[g.Kill].Name)
		case collect:
			item, _ := v.items.Item(g.Collect)
			g.Text = cmp.Or(g.Text, "Collect: "+item.Name)
		case talk:
			who, _ := v.npcs.Find(g.Talk)
			g.Text = cmp.Or(g.Text, "Talk to "+who.Name)
			g.marker = marker{kind: markGoal, zone: who.Zone, npc: g.Talk, at: who.Position, placed: true}
		case reach:
			g.Text = cmp.Or(g.Text, "Go to "+zones[g.Reach].Name)
		case deed:
			v.deeds[g.Deed] = true
		}
	}
}

// findKind reports whether the goal has exactly one.
func (g *goal) findKind() bool {
	found := 0
	for kind, target := range map[string]string{kill: g.Kill, collect: g.Collect, talk: g.Talk, reach: g.Reach, deed: g.Deed} {
		if target != "" {
			g.kind, g.target = kind, target
			found++
		}
	}
	switch g.key = g.kind + " " + g.target; {
	case g.kind != reach:
	case g.Area != "":
		g.key += " " + g.Area
	case g.At != nil:
		g.key += fmt.Sprint(" ", *g.At)
	}
	return found == 1
}

func (g *goal) check(c game.Content, path string) {
	for _, rule := range []struct {
		broken     bool
		key, cause string
	}{
		{g.Count > 1 && (g.kind == talk || g.kind == reach), ".count", "must be 1 for a goal to " + g.kind},
		{g.Says != "" && g.kind != talk, ".says", "is only for a goal to talk"},
		{g.Area != "" && g.kind != reach, ".area", "is only for a goal to reach"},
		{g.Radius > 0 && (g.kind != reach || g.At == nil || g.Area != ""), ".radius", "is only for a goal to reach that has at, and no area"},
		{g.Zone != "" && (g.kind == talk || g.kind == reach), ".zone", "is not needed, since a goal to " + g.kind + " says where it is"},
		{g.At != nil && g.kind == talk, ".at", "is not needed, since the map points to the NPC"},
		{g.At != nil && g.kind != talk && g.Reach+g.Zone == "", ".at", "needs a zone"},
		{g.Text == "" && (g.kind == deed || g.kind == reach && (g.At != nil || g.Area != "")), "", "needs a text, to tell players what to do"},
	} {
		if rule.broken {
			c.Errorf(path+rule.key, "%s", rule.cause)
		}
	}
	if g.Area != "" && g.kind == reach {
		c.CheckArea(path+".area", g.Reach, g.Area)
	}
}

// have returns how much of the goal p has met, up to its Count.
func (g *goal) have(p game.Player, saved counts) int64 {
	if g.kind == collect {
		return min(p.Holding(g.Collect), g.Count)
	}
	return min(saved[g.key], g.Count)
}

// reached reports whether p is where a goal to reach asks.
func (g *goal) reached(p game.Player) bool {
	switch z := p.Zone(); {
	case g.Reach != z.ID():
		return false
	case g.Area != "":
		return z.InArea(p, g.Area)
	default:
		return g.At == nil || p.Position().Distance(g.marker.at) <= g.Radius
	}
}
