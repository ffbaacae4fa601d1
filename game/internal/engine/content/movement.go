package content

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// maxProfiles is how many a byte can number, the base profile included.
const maxProfiles = 256

// Movement is the table "movement".
type Movement struct {
	// Profiles has the table's own numbers, and then the named profiles in order of name.
	Profiles []*movement.Profile
	// Moves has the names of the game's own moves, in the order of their inputs.
	Moves []string
}

// Profile returns the profile with this name, or nil.
func (m *Movement) Profile(name string) *movement.Profile {
	for _, p := range m.Profiles {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// ProfilePath returns where the content has a profile.
func ProfilePath(p *movement.Profile) string {
	if p.Name == "" {
		return "movement"
	}
	return "movement.profiles." + p.Name
}

// readMovement decodes each profile over a copy of the one that it starts from.
func (s *Set) readMovement() {
	table, named := s.root.table["movement"], new(node)
	if table != nil && table.table["profiles"] != nil {
		named = table.table["profiles"]
		delete(table.table, "profiles")
		if named.table == nil {
			s.report(named, "movement.profiles", "must be a table, not %s", named.describe())
		}
		defer func() { table.table["profiles"] = named }() // for the lines of later mistakes
	}
	base := new(movement.Default)
	s.Decode("movement", base)
	s.addProfile(base, table)
	for name, n := range named.entries() {
		p := new(*base)
		p.Name = name
		switch path := ProfilePath(p); {
		case !idPattern.MatchString(name):
			s.report(n, "movement.profiles."+name, "is not a valid id: use up to 64 lower-case letters, digits, _ and -")
		case len(s.Movement.Profiles) == maxProfiles:
			s.report(n, path, "is one too many: a game has at most %d named profiles", maxProfiles-1)
		default:
			s.decode(n, path, unconstrained, reflect.ValueOf(p).Elem())
			s.addProfile(p, n)
		}
	}
	s.numberMoves()
}

// addProfile checks p, which n has described.
func (s *Set) addProfile(p *movement.Profile, n *node) {
	// Godot reads back from JSON, to the last bit, only numbers with few digits.
	short := func(x float64) float64 { return math.Round(x*1e6) / 1e6 }
	for _, value := range reflect.ValueOf(p).Elem().Fields() {
		if value.CanFloat() {
			value.SetFloat(short(value.Float()))
		}
	}
	for _, settings := range p.Settings {
		for key, value := range settings {
			settings[key] = short(value)
		}
	}
	p.DashTime, p.DashCooldown = p.DashTime.Round(time.Millisecond), p.DashCooldown.Round(time.Millisecond)

	p.Index = uint8(len(s.Movement.Profiles))
	s.Movement.Profiles = append(s.Movement.Profiles, p)
	if n == nil {
		return
	}
	if n.table["sprint_speed"] == nil {
		p.SprintSpeed = max(p.SprintSpeed, p.WalkSpeed)
	}
	path := ProfilePath(p)
	if p.Height < 2*p.Radius && (n.table["body_height"] != nil || n.table["body_radius"] != nil) && s.valid(path) {
		s.report(n, path, "has a body_height of %g, which must be at least twice its body_radius of %g", p.Height, p.Radius)
	}
	if moves := n.table["moves"]; moves != nil && len(p.Settings) > movement.MaxProfileMoves {
		s.report(moves, path+".moves", "has more than %d entries", movement.MaxProfileMoves)
	}
}

func (s *Set) numberMoves() {
	m := &s.Movement
	for _, p := range m.Profiles {
		m.Moves = slices.AppendSeq(m.Moves, maps.Keys(p.Settings))
	}
	slices.Sort(m.Moves)
	if m.Moves = slices.Compact(m.Moves); len(m.Moves) > movement.MaxMoves {
		s.Reportf("movement", "names more than %d moves", movement.MaxMoves)
	}
	for _, p := range m.Profiles {
		for input, name := range m.Moves {
			if _, has := p.Settings[name]; has {
				p.Moves = append(p.Moves, movement.Move{Name: name, Input: input})
			}
		}
	}
}

// ForClient returns the profiles as clients get them: a list, in which a player's
// state names one by its place.
func (m *Movement) ForClient() []any {
	list := make([]any, len(m.Profiles))
	for i, p := range m.Profiles {
		object := forClient(reflect.ValueOf(p)).(map[string]any)
		object["name"], list[i] = p.Name, object
	}
	return list
}
