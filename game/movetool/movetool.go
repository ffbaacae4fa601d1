// Package movetool is "waystone moves check": it has Godot take the same steps as
// the server, and compares the results to the last bit.
package movetool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/content"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

const (
	script = "addons/waystone/check_moves.gd"
	// patience ends a Godot whose script has failed, and so will never quit.
	patience = 10 * time.Minute
)

// Options say what to check.
type Options struct {
	Plugins []game.Plugin
	Content fs.FS
	// Getenv looks up the plugins' settings.
	Getenv func(name string) string
	// Godot is the program, and Project the folder that has project.godot.
	Godot, Project string
	// Moves is the project's folder of moves, such as "res://moves".
	Moves string
	// Steps is how many to take with each profile in each zone.
	Steps int
	Seed  uint64
}

// Check reports to out what it has compared. Its error describes the first step
// on which the two sides disagree.
func Check(ctx context.Context, o Options, out io.Writer) error {
	if _, err := os.Stat(filepath.Join(o.Project, script)); err != nil {
		return fmt.Errorf("give the folder of a Godot project that has this release's addon: %w", err)
	}
	var panicked error
	rt, err := zone.Load(o.Plugins, zone.Options{
		Content: o.Content, Setting: o.Getenv, Log: slog.New(slog.DiscardHandler),
		OnPanic: func(message string, _ []byte) { panicked = fmt.Errorf("a move panicked: %s", message) },
	})
	if err != nil {
		return err
	}
	set := rt.Content()
	walks, acted := record(set, o.Steps, o.Seed)
	if panicked != nil {
		return panicked
	}
	theirs, err := o.replay(ctx, set, walks)
	if err != nil {
		return err
	}
	steps := 0
	for _, w := range walks {
		for _, s := range w.Steps {
			if steps == len(theirs) {
				return errors.New("the script in Godot ended early")
			}
			if err := s.compare(theirs[steps], &set.Movement); err != nil {
				return fmt.Errorf("with [%s] in %s, %w", content.ProfilePath(w.profile), w.zone.ID, err)
			}
			steps++
		}
	}
	fmt.Fprintf(out, "Go and GDScript agree on all %d steps. Profiles: %d. Zones: %d.\n", steps, len(set.Movement.Profiles), len(set.Zones))
	for _, move := range set.Movement.Moves {
		if acted[move] == 0 {
			return fmt.Errorf("the move %s changed nothing in any step, so it has not been checked; try more --steps", move)
		}
		fmt.Fprintf(out, "The move %s acted in %d of them.\n", move, acted[move])
	}
	return nil
}

// A result is Godot's state after a step.
type result struct {
	State    []byte `json:"state"`
	Checksum uint16 `json:"checksum"`
}

func (o Options) replay(ctx context.Context, set *content.Set, walks []walk) ([]result, error) {
	dir, err := os.MkdirTemp("", "waystone-moves")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for i := range walks {
		if w := &walks[i]; w.zone.Level == nil {
			w.Terrain = new(w.zone.Island.Params())
		} else {
			w.Level = filepath.Join(dir, w.zone.Level.Hash)
			err = errors.Join(err, os.WriteFile(w.Level, w.zone.Level.File, 0o600))
		}
	}
	question, answer := filepath.Join(dir, "walks.json"), filepath.Join(dir, "results.json")
	data, unwritable := json.Marshal(map[string]any{"movement": set.Movement.ForClient(), "folder": o.Moves, "walks": walks})
	if err := errors.Join(err, unwritable, os.WriteFile(question, data, 0o600)); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	log, err := exec.CommandContext(ctx, o.Godot, "--headless", "--no-header", "--path", o.Project, "--script", "res://"+script, "--", question, answer).CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("name Godot's editor with --godot: %w", err)
	} else if err != nil || bytes.Contains(log, []byte("SCRIPT ERROR")) {
		return nil, fmt.Errorf("the steps failed in Godot:\n%.2000s", bytes.TrimSpace(log))
	}
	var results []result
	if data, err = os.ReadFile(answer); err == nil {
		err = json.Unmarshal(data, &results)
	}
	return results, err
}

func (s *step) compare(theirs result, m *content.Movement) error {
	if bytes.Equal(s.after.State, theirs.State) && s.after.Checksum == theirs.Checksum {
		return nil
	}
	before, _ := movement.ParseState(s.Before, m.Profiles) // both are our own
	want, _ := movement.ParseState(s.after.State, m.Profiles)
	got, err := movement.ParseState(theirs.State, m.Profiles)
	if err != nil {
		return fmt.Errorf("read Godot's step: %w", err)
	}
	var report strings.Builder
	fmt.Fprintf(&report, "Go and GDScript disagree on a step from %+v\nThe direction was %v and the buttons %d", before.Body, s.Input[:3], s.Input[3])
	for i, move := range before.Profile.Moves {
		fmt.Fprintf(&report, "; %s had the input %d and the state %v", move.Name, s.Moves[move.Input], before.Own[i])
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[movement.State]()) {
		ours, other := reflect.ValueOf(want).FieldByIndex(field.Index).Interface(), reflect.ValueOf(got).FieldByIndex(field.Index).Interface()
		if !field.Anonymous && !reflect.DeepEqual(ours, other) {
			fmt.Fprintf(&report, "\n  %s is %v in Go, and %v in GDScript", strings.Replace(field.Name, "Own", "State", 1), ours, other)
		}
	}
	return errors.New(report.String())
}
