package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/rules"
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
	Choices      map[string]string
	Readings     rules.Readings
	// Plugins is each plugin's saved state, as JSON. It is written only if
	// Version is higher than the stored one.
	Plugins []byte
	Version int64
}

// A Save is a character's state, and the lease that allows writing it.
type Save struct {
	Lease Lease
	State State
	// Moving is set in the last save before a hand-over. Staff can then still kick the
	// character while it is on neither node.
	Moving bool
}

// Unsaved lists the characters of which a save wrote nothing.
type Unsaved struct {
	// Lost are the leases that no longer hold.
	Lost []Lease
	// Locked still hold, but another transaction had the row. Save them again.
	Locked []Lease
}

// Load reads the state of a character that the node has claimed.
func (n *Node) Load(ctx context.Context, lease Lease) (State, error) {
	return load(ctx, n.queries, lease)
}

func load(ctx context.Context, q *store.Queries, lease Lease) (State, error) {
	row, err := q.LoadCharacterState(ctx, lease.CharacterID)
	if err != nil {
		return State{}, fmt.Errorf("load character %d: %w", lease.CharacterID, err)
	}
	return State{
		Zone: row.Zone, Instance: row.Instance, Placed: row.Placed,
		X: row.X, Y: row.Y, Z: row.Z, Yaw: row.Yaw,
		Health: row.Health, Level: row.Level, Experience: row.Experience,
		Choices: row.Choices, Readings: row.Readings, Plugins: row.State, Version: row.StateVersion,
	}, nil
}

// Save writes many characters in one statement. It waits for no row.
func (n *Node) Save(ctx context.Context, saves []Save) (Unsaved, error) {
	return save(ctx, store.New(n.saves), saves, false)
}

// SaveAndRelease is like Save, and gives up the leases too.
func (n *Node) SaveAndRelease(ctx context.Context, saves []Save) (Unsaved, error) {
	return save(ctx, store.New(n.saves), saves, true)
}

// LockOffline locks a character that no node owns until tx ends, so that it can be
// changed with [SaveOffline]. It fails with [ErrNoCharacter], or with [ErrContended]
// if the character is online.
func LockOffline(ctx context.Context, tx pgx.Tx, id int64) (Character, Save, error) {
	row, err := store.New(tx).LockCharacterForEdit(ctx, id)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return Character{}, Save{}, ErrNoCharacter
	case err != nil:
		return Character{}, Save{}, fmt.Errorf("lock character %d: %w", id, err)
	case row.NodeID != nil:
		return Character{}, Save{}, ErrContended
	}
	saved := Save{Lease: Lease{CharacterID: id, Fence: row.Fence}}
	saved.State, err = load(ctx, store.New(tx), saved.Lease)
	return Character{ID: id, AccountID: row.AccountID, Name: row.Name, Look: row.Look, Role: row.Role}, saved, err
}

// SaveOffline writes a character that tx has locked with [LockOffline].
func SaveOffline(ctx context.Context, tx pgx.Tx, changed Save) error {
	_, err := save(ctx, store.New(tx), []Save{changed}, false)
	return err
}

func save(ctx context.Context, q *store.Queries, saves []Save, release bool) (unsaved Unsaved, _ error) {
	written, err := q.SaveCharacters(ctx, store.SaveCharactersParams{
		Release:       release,
		Ids:           column(saves, func(s *Save) int64 { return s.Lease.CharacterID }),
		Fences:        column(saves, func(s *Save) int64 { return s.Lease.Fence }),
		Zones:         column(saves, func(s *Save) string { return s.State.Zone }),
		Instances:     column(saves, func(s *Save) string { return s.State.Instance }),
		Placed:        column(saves, func(s *Save) bool { return s.State.Placed }),
		Moving:        column(saves, func(s *Save) bool { return s.Moving }),
		Xs:            column(saves, func(s *Save) float64 { return s.State.X }),
		Ys:            column(saves, func(s *Save) float64 { return s.State.Y }),
		Zs:            column(saves, func(s *Save) float64 { return s.State.Z }),
		Yaws:          column(saves, func(s *Save) float64 { return s.State.Yaw }),
		Healths:       column(saves, func(s *Save) int32 { return s.State.Health }),
		Levels:        column(saves, func(s *Save) int32 { return s.State.Level }),
		Experiences:   column(saves, func(s *Save) int64 { return s.State.Experience }),
		Choices:       column(saves, func(s *Save) string { return object(s.State.Choices) }),
		Readings:      column(saves, func(s *Save) string { return object(s.State.Readings) }),
		States:        column(saves, func(s *Save) string { return strings.ToValidUTF8(string(s.State.Plugins), "\uFFFD") }),
		StateVersions: column(saves, func(s *Save) int64 { return s.State.Version }),
	})
	if err != nil {
		return unsaved, fmt.Errorf("save %d characters: %w", len(saves), err)
	}
	if len(written) == len(saves) {
		return unsaved, nil
	}
	rest := slices.DeleteFunc(slices.Clone(saves), func(s Save) bool { return slices.Contains(written, s.Lease.CharacterID) })
	fences, err := q.ListFences(ctx, column(rest, func(s *Save) int64 { return s.Lease.CharacterID }))
	if err != nil {
		return unsaved, fmt.Errorf("find out why %d characters were not saved: %w", len(rest), err)
	}
	for _, s := range rest {
		if slices.Contains(fences, store.ListFencesRow{ID: s.Lease.CharacterID, Fence: s.Lease.Fence}) {
			unsaved.Locked = append(unsaved.Locked, s.Lease)
		} else {
			unsaved.Lost = append(unsaved.Lost, s.Lease)
		}
	}
	return unsaved, nil
}

func column[T any](saves []Save, field func(*Save) T) []T {
	values := make([]T, len(saves))
	for i := range saves {
		values[i] = field(&saves[i])
	}
	return values
}

// object returns m as a JSON object, even if it is nil.
func object[V string | rules.Reading](m map[string]V) string {
	if len(m) == 0 {
		return "{}"
	}
	encoded, _ := json.Marshal(m) // readings are finite
	return string(encoded)
}
