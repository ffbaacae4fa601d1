package attributes

import (
	"cmp"
	"maps"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/rpc"
)

// ClassChoice is the id of the [game.Choice] of a class.
const ClassChoice = "class"

// A class is an entry of the content kind "classes".
type class struct {
	Name        string `content:"name,required,client"`
	Description string `content:"description,client"`
	Color       string `content:"color,client,color"`
	// Order places it in the list. The first is the default.
	Order int `content:"order,client"`

	Add      map[string]float64 `content:"add"`
	Scale    map[string]float64 `content:"scale"`
	PerLevel map[string]float64 `content:"per_level"`

	modifiers, growth []Modifier
}

func (v *Service) readClasses(s game.Setup) {
	v.content.Decode("classes", &v.classes)
	v.classIDs = slices.SortedFunc(maps.Keys(v.classes), func(a, b string) int {
		return cmp.Or(cmp.Compare(v.classes[a].Order, v.classes[b].Order), cmp.Compare(a, b))
	})
	choice := game.Choice{ID: ClassChoice, Name: "Class"}
	for _, id := range v.classIDs {
		c := v.classes[id]
		c.modifiers = v.Modifiers("classes."+id, c.Add, c.Scale)
		c.growth = v.additions("classes."+id+".per_level", c.PerLevel)
		choice.Options = append(choice.Options, game.Option{ID: id, Name: c.Name, Description: c.Description, Color: c.Color})
	}
	if len(v.classIDs) > 0 {
		choice.Default = v.classIDs[0]
		s.Choice(choice)
	}
}

// Classes returns the ids of the content's classes, the default first.
func (v *Service) Classes() []string { return slices.Clone(v.classIDs) }

// Class returns the id of a player's class, or "" if the game has none. To change it,
// call [game.Player.SetChoice].
func (s *Sheet) Class() string {
	if s.player == nil {
		return ""
	}
	return s.player.class
}

// grow gives the sheet what its level and a class bring, and leaves every value stale.
func (s *Sheet) grow(classID string) {
	if c := s.service.classes[classID]; c != nil {
		s.replace(group{name: "attributes.class", modifiers: c.modifiers, times: 1, lasting: true})
		s.replace(group{name: "attributes.growth", modifiers: c.growth, times: s.level - 1, lasting: true})
	}
	for i := range s.values {
		s.values[i].stale = true
	}
}

func (s *Sheet) showClass() {
	if p := s.player; p.class != "" {
		p.TellError(rpc.ClassComponent.Set(p.Player, rpc.Class{ID: p.class}))
	}
}

func (v *Service) choiceChanged(_ game.Zone, e *game.ChoiceChanged) {
	if e.Choice == ClassChoice && len(v.classes) > 0 {
		s := v.Of(e.Player)
		s.player.class = e.Player.Choice(ClassChoice)
		s.showClass()
		s.grow(s.player.class)
		s.update()
	}
}
