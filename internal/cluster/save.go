package cluster

import (
	"context"
	"fmt"
	"strings"

	"github.com/waystone-mmo/waystone/internal/store"
)

// A State is the part of a character that only its owner writes.
type State struct {
	Zone, Instance string
	// Placed is false for a character that enters at the spawn point.
	Placed       bool
	X, Y, Z, Yaw float64
	Health       int32
	Level        int32
	Experience   int64
	// Plugins is each plugin's saved state, as JSON. It is written only if
	// Version is higher than the stored one.
	Plugins []byte
	Version int64
}

// A Save is a character's state, and the lease that allows writing it.
type Save struct {
	Lease Lease
	State State
}

// Load reads the state of a character that the node has claimed.
func (n *Node) Load(ctx context.Context, lease Lease) (State, error) {
	row, err := n.queries.LoadCharacterState(ctx, lease.CharacterID)
	if err != nil {
		return State{}, fmt.Errorf("load character %d: %w", lease.CharacterID, err)
	}
	return State{
		Zone: row.Zone, Instance: row.Instance, Placed: row.Placed,
		X: row.X, Y: row.Y, Z: row.Z, Yaw: row.Yaw,
		Health: row.Health, Level: row.Level, Experience: row.Experience,
		Plugins: row.State, Version: row.StateVersion,
	}, nil
}

// Save writes many characters in one statement. It returns the leases that no
// longer hold, for which it wrote nothing.
func (n *Node) Save(ctx context.Context, saves []Save) (lost []Lease, err error) {
	return n.save(ctx, saves, false)
}

// SaveAndRelease is like Save, and gives up the leases too.
func (n *Node) SaveAndRelease(ctx context.Context, saves []Save) (lost []Lease, err error) {
	return n.save(ctx, saves, true)
}

func (n *Node) save(ctx context.Context, saves []Save, release bool) ([]Lease, error) {
	written, err := n.queries.SaveCharacters(ctx, store.SaveCharactersParams{
		Release:       release,
		Ids:           column(saves, func(s *Save) int64 { return s.Lease.CharacterID }),
		Fences:        column(saves, func(s *Save) int64 { return s.Lease.Fence }),
		Zones:         column(saves, func(s *Save) string { return s.State.Zone }),
		Instances:     column(saves, func(s *Save) string { return s.State.Instance }),
		Xs:            column(saves, func(s *Save) float64 { return s.State.X }),
		Ys:            column(saves, func(s *Save) float64 { return s.State.Y }),
		Zs:            column(saves, func(s *Save) float64 { return s.State.Z }),
		Yaws:          column(saves, func(s *Save) float64 { return s.State.Yaw }),
		Healths:       column(saves, func(s *Save) int32 { return s.State.Health }),
		Levels:        column(saves, func(s *Save) int32 { return s.State.Level }),
		Experiences:   column(saves, func(s *Save) int64 { return s.State.Experience }),
		States:        column(saves, func(s *Save) string { return strings.ToValidUTF8(string(s.State.Plugins), "\uFFFD") }),
		StateVersions: column(saves, func(s *Save) int64 { return s.State.Version }),
	})
	if err != nil {
		return nil, fmt.Errorf("save %d characters: %w", len(saves), err)
	}
	if len(written) == len(saves) {
		return nil, nil
	}
	held := make(map[int64]bool, len(written))
	for _, id := range written {
		held[id] = true
	}
	var lost []Lease
	for _, save := range saves {
		if !held[save.Lease.CharacterID] {
			lost = append(lost, save.Lease)
		}
	}
	return lost, nil
}

func column[T any](saves []Save, field func(*Save) T) []T {
	values := make([]T, len(saves))
	for i := range saves {
		values[i] = field(&saves[i])
	}
	return values
}
