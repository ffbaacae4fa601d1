package npc

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/inventory"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ID is the plugin's id.
const ID = "npc"

// firstPage is where every written dialogue starts.
const firstPage = "start"

// A character is an entry of the content kind "npcs".
type character struct {
	id    string
	place game.Marker
	Name  string `content:"name,required,client,max=96"`
	Title string `content:"title,client"`
	// Look is a number that clients turn into an appearance, as for players.
	Look int32      `content:"look,client,min=0"`
	Zone string     `content:"zone,required,ref=zones"`
	At   game.Place `content:"at,required"`
	// Facing is in degrees: 0 faces -Z, and 90 faces -X. By default it faces
	// as its marker does.
	Facing   *float64        `content:"facing,min=-360,max=360"`
	Sells    []string        `content:"sells,client,ref=items"`
	Dialogue map[string]page `content:"dialogue"`
}

type page struct {
	Text    string   `content:"text,required,max=4000"`
	Choices []choice `content:"choices"`
}

// A choice with neither Next nor Shop ends the conversation.
type choice struct {
	Text string `content:"text,required,max=200"`
	Next string `content:"next"`
	Shop bool   `content:"shop"`
}

// role is the component of an NPC's entity.
type role struct{ *character }

// A Service is what the plugin offers to others: see [game.Use].
type Service struct {
	characters map[string]*character
	items      *inventory.Service
}

// Plugin returns the plugin. It provides a *[Service].
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Requires: []string{inventory.ID}, Setup: setup}
}

func setup(s game.Setup) error {
	items, err := game.Use[*inventory.Service](s)
	if err != nil {
		return err
	}
	s.Actions(new(Talk), new(Sale))
	c := &Service{items: items}
	s.Content().Decode("npcs", &c.characters)
	for id, who := range c.characters {
		who.id = id
		c.check(s.Content(), "npcs."+id, who)
	}

	game.Provide(s, c)

	log := s.Log()
	rpc.NpcComponent.Serve(s)
	game.On(s, func(z game.Zone, _ *game.ZoneOpened) {
		for _, id := range slices.Sorted(maps.Keys(c.characters)) {
			if err := c.characters[id].enter(z); err != nil {
				log.Error("place an NPC", "npc", id, "error", err)
			}
		}
	})
	rpc.OnTalkGreet(s, greet)
	rpc.OnTalkChoose(s, choose)
	rpc.OnTalkLeave(s, func(p game.Player) error {
		game.Unset[conversation](p)
		return nil
	})
	rpc.OnTalkBuy(s, c.buy)
	rpc.OnTalkSell(s, c.sell)
	return nil
}

// An NPC is what other plugins know of one.
type NPC struct {
	Name, Zone string
	Position   game.Vec3
}

// Find returns the NPC with this id in the content, if there is one. Any goroutine may call it.
func (c *Service) Find(id string) (NPC, bool) {
	if who := c.characters[id]; who != nil {
		return NPC{who.Name, who.Zone, who.place.Position}, true
	}
	return NPC{}, false
}

// CheckTalking returns a [game.Denial] unless the NPC with this id is the last that p
// spoke to, and p is still with it.
func (c *Service) CheckTalking(p game.Player, id string) error {
	if current := game.Get[conversation](p); current != nil && current.with.id == id {
		return current.checkRange(p)
	}
	who, _ := c.Find(id)
	return game.Deny("Talk to %s for that.", who.Name)
}

func (who *character) enter(z game.Zone) error {
	if who.Zone != z.ID() {
		return nil
	}
	e, err := z.Spawn(game.Spawn{Name: who.Name, Position: who.place.Position, Yaw: who.place.Yaw})
	if err != nil {
		return err
	}
	game.Set(e, role{who})
	return rpc.NpcComponent.Set(e, rpc.Npc{ID: who.id})
}

func (c *Service) check(content game.Content, path string, who *character) {
	who.place = content.Resolve(path+".at", who.Zone, who.At)
	if who.Facing != nil {
		who.place.Yaw = *who.Facing * math.Pi / 180
	}
	for i, id := range who.Sells {
		if item, known := c.items.Item(id); known && (item.Price == 0 || id == game.Gold) {
			content.Errorf(fmt.Sprintf("%s.sells.%d", path, i), "is %q, which has no price", id)
		}
	}
	if _, ok := who.Dialogue[firstPage]; !ok && len(who.Dialogue) > 0 {
		content.Errorf(path+".dialogue", "needs a page named %s", firstPage)
	}
	for name, p := range who.Dialogue {
		at := path + ".dialogue." + name
		if len(p.Choices) > MaxChoices {
			content.Errorf(at+".choices", "has more than %d entries", MaxChoices)
		}
		for i, option := range p.Choices {
			at := fmt.Sprintf("%s.choices.%d", at, i)
			switch _, found := who.Dialogue[option.Next]; {
			case option.Next != "" && !found:
				content.Errorf(at+".next", "refers to %q, which is not a page of this dialogue", option.Next)
			case option.Next != "" && option.Shop:
				content.Errorf(at, "has both next and shop; keep one")
			case option.Shop && len(who.Sells) == 0:
				content.Errorf(at+".shop", "is true, but this NPC has no sells")
			}
		}
	}
}
