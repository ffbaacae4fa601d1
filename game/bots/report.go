package bots

import (
	"fmt"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/game/internal/space/movement"
)

// A Report is what a crowd measured, over the plan's duration.
type Report struct {
	// Connected bots were playing at the end. Dropped ones had joined and lost
	// their connection for good, and Failed ones never got in.
	Connected int     `json:"connected"`
	Dropped   int     `json:"dropped"`
	Failed    int     `json:"failed"`
	Seconds   float64 `json:"seconds"`
	// JoinSeconds is how long it took for all to join.
	JoinSeconds float64 `json:"join_seconds"`
	// Errors counts the causes of Dropped and Failed.
	Errors map[string]int `json:"errors,omitempty"`

	// These are means for one bot. Bytes are UDP payload.
	SnapshotsPerSecond float64 `json:"snapshots_per_second"`
	BytesPerSecond     float64 `json:"bytes_per_second"`
	SentPerSecond      float64 `json:"sent_bytes_per_second"`
	PlayersSeen        float64 `json:"players_seen"`
	UpdatesPerSecond   float64 `json:"updates_per_second"`
	// InputsPerSecond falls below 20 when the bots' own machine cannot keep up.
	InputsPerSecond float64 `json:"inputs_per_second"`
	// MaxBytesPerSecond is that of the bot that received most.
	MaxBytesPerSecond float64 `json:"max_bytes_per_second"`

	// World age is the time since the server made the newest snapshot that a bot
	// has applied, sampled at each step.
	WorldAgeP50 int `json:"world_age_p50_ms"`
	WorldAgeP99 int `json:"world_age_p99_ms"`
	// OldestNeighbour is the greatest age of the position of a player within 24 m.
	// One who stands still counts too, though that position is still right.
	OldestNeighbour int `json:"oldest_neighbour_ms"`

	Rejoins   int `json:"rejoins"`
	HandOvers int `json:"hand_overs"`
	Resumes   int `json:"resumes"`
	// PauseP99 is of the gaps in the snapshots at hand-overs and resumptions.
	PauseP99 int `json:"pause_p99_ms"`
}

// String returns the report as lines of text.
func (r Report) String() string {
	var b strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&b, "%-18s %s\n", label, fmt.Sprintf(format, args...))
	}
	line("Bots", "%d connected, %d dropped, %d failed to join", r.Connected, r.Dropped, r.Failed)
	line("Snapshots", "%.1f a second each, over %.0f s", r.SnapshotsPerSecond, r.Seconds)
	line("Received", "%.0f bytes a second each (most: %.0f)", r.BytesPerSecond, r.MaxBytesPerSecond)
	line("In view", "%.1f players, with %.0f updates a second", r.PlayersSeen, r.UpdatesPerSecond)
	line("World age", "%d ms median, %d ms p99", r.WorldAgeP50, r.WorldAgeP99)
	if r.InputsPerSecond < 0.95*movement.TickRate {
		line("Inputs", "only %.1f a second each: the bots were short of CPU, or not playing throughout", r.InputsPerSecond)
	}
	if r.HandOvers+r.Resumes > 0 {
		line("Changes of node", "%d hand-overs, %d resumptions, %d ms pause p99", r.HandOvers, r.Resumes, r.PauseP99)
	}
	for cause, count := range r.Errors {
		line("Error", "%s (%d times)", cause, count)
	}
	return b.String()
}

// totals returns what a bot has counted over all of its joins.
func (b *bot) totals() Stats {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.client == nil {
		return b.past
	}
	return b.past.plus(b.client.Stats())
}

func (s Stats) plus(t Stats) Stats {
	t.Snapshots += s.Snapshots
	t.Poses += s.Poses
	t.Inputs += s.Inputs
	t.Received += s.Received
	t.Sent += s.Sent
	t.HandOvers += s.HandOvers
	t.Resumes += s.Resumes
	t.Pauses = append(t.Pauses, s.Pauses...)
	return t
}

// report compares each bot's totals with those that it had elapsed ago.
func (c *crowd) report(before []Stats, elapsed time.Duration) Report {
	r := Report{
		Seconds: elapsed.Seconds(), Errors: map[string]int{}, Rejoins: int(c.rejoins.Load()),
		WorldAgeP50: c.meter.worldAge.quantile(0.5), WorldAgeP99: c.meter.worldAge.quantile(0.99),
		OldestNeighbour: c.meter.neighbour.quantile(1),
		PlayersSeen:     float64(c.meter.players.Load()) / float64(max(c.meter.censuses.Load(), 1)),
	}
	pauses := new(histogram)
	for i, b := range c.bots {
		switch joined, err := b.status(); {
		case err == nil:
			r.Connected++
		case joined:
			r.Dropped++
			r.Errors[err.Error()]++
		default:
			r.Failed++
			r.Errors[err.Error()]++
		}
		now := b.totals()
		received := float64(now.Received-before[i].Received) / r.Seconds
		r.BytesPerSecond += received
		r.MaxBytesPerSecond = max(r.MaxBytesPerSecond, received)
		r.SentPerSecond += float64(now.Sent-before[i].Sent) / r.Seconds
		r.SnapshotsPerSecond += float64(now.Snapshots-before[i].Snapshots) / r.Seconds
		r.UpdatesPerSecond += float64(now.Poses-before[i].Poses) / r.Seconds
		r.InputsPerSecond += float64(now.Inputs-before[i].Inputs) / r.Seconds
		r.HandOvers += now.HandOvers
		r.Resumes += now.Resumes
		for _, pause := range now.Pauses {
			pauses.add(pause)
		}
	}
	for _, sum := range []*float64{&r.BytesPerSecond, &r.SentPerSecond, &r.SnapshotsPerSecond, &r.UpdatesPerSecond, &r.InputsPerSecond} {
		*sum /= float64(max(r.Connected+r.Dropped, 1))
	}
	r.PauseP99 = pauses.quantile(0.99)
	return r
}
