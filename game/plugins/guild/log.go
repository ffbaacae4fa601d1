package guild

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/plugins/guild/internal/store"
)

const (
	logLife = 90 * 24 * time.Hour
	// sweepBatch is how many old entries one statement deletes.
	sweepBatch = 10_000
)

// A kind says what an entry of a guild's log records.
type kind string

const (
	founded     kind = "founded"
	joined      kind = "joined"
	left        kind = "left"
	kicked      kind = "kicked"
	ranked      kind = "ranked"
	appointed   kind = "appointed"
	motdSet     kind = "motd"
	rankSaved   kind = "rank_saved"
	rankRemoved kind = "rank_removed"
	deposited   kind = "deposited"
	withdrew    kind = "withdrew"
	renamed     kind = "renamed"
	motdCleared kind = "motd_cleared"
)

// sentences take the actor, the subject and the detail.
var sentences = map[kind]string{
	founded:     "%[1]s founded the guild.",
	joined:      "%[1]s joined.",
	left:        "%[1]s left.",
	kicked:      "%[1]s removed %[2]s.",
	ranked:      "%[1]s gave %[2]s the rank %[3]s.",
	appointed:   "%[2]s became the leader.",
	motdSet:     "%[1]s changed the message of the day.",
	rankSaved:   "%[1]s saved the rank %[3]s.",
	rankRemoved: "%[1]s removed the rank %[3]s.",
	deposited:   "%[1]s deposited %[3]s.",
	withdrew:    "%[1]s withdrew %[3]s.",
	renamed:     "Staff renamed the guild to %[3]s.",
	motdCleared: "Staff removed the message of the day.",
}

// An entry is what a change adds to the log.
type entry struct {
	Kind      kind
	SubjectID int64
	// Detail is an item's id, or a name.
	Detail          string
	Count, UniqueID int64
}

func (c *change) record(ctx context.Context, e entry) error {
	return c.queries.AppendLog(ctx, store.AppendLogParams{
		GuildID: c.guild.ID, ActorID: c.actor.CharacterID,
		Kind: string(e.Kind), SubjectID: e.SubjectID, Detail: e.Detail, Count: e.Count, UniqueID: e.UniqueID,
	})
}

// describeLot returns "3 Boar hide" or "Iron sword #12".
func (v *Service) describeLot(e entry) string {
	if e.UniqueID != 0 {
		return fmt.Sprint(v.catalog.Name(e.Detail), " #", e.UniqueID)
	}
	return fmt.Sprint(e.Count, " ", v.catalog.Name(e.Detail))
}

// A logLine is an entry as it is read.
type logLine struct {
	ID        pages.ID  `json:"id"`
	At        time.Time `json:"at"`
	Kind      kind      `json:"kind"`
	Character string    `json:"character,omitempty" doc:"Who did it, unless that was staff, or the character is gone."`
	Item      string    `json:"item,omitempty"`
	Count     int64     `json:"count,omitempty"`
	Text      string    `json:"text"`
}

func (v *Service) logLine(row store.ListLogRow) logLine {
	line := logLine{ID: pages.ID(row.ID), At: row.At, Kind: kind(row.Kind), Character: row.Actor}
	detail := row.Detail
	if row.Count > 0 {
		line.Item, line.Count = row.Detail, row.Count
		detail = v.describeLot(entry{Detail: row.Detail, Count: row.Count, UniqueID: row.UniqueID})
	}
	const gone = "A deleted character"
	// %.0s uses up the arguments that a sentence has no place for.
	line.Text = fmt.Sprintf(sentences[line.Kind]+"%.0[3]s", cmp.Or(row.Actor, gone), cmp.Or(row.Subject, gone), detail)
	return line
}

// readLog returns a page of a guild's log, newest first.
func (v *Service) readLog(ctx context.Context, guildID int64, paging pages.Paging) (pages.List[logLine], error) {
	rows, err := v.queries.ListLog(ctx, store.ListLogParams{GuildID: guildID, Before: cmp.Or(paging.CursorID(), math.MaxInt64), PageSize: paging.Limit()})
	lines := make([]logLine, len(rows))
	for i, row := range rows {
		lines[i] = v.logLine(row)
	}
	return pages.Cut(lines, paging, func(line logLine) pages.ID { return line.ID }), err
}

func (v *Service) sweep(ctx context.Context, job game.JobRun) error {
	for {
		if deleted, err := v.queries.SweepLog(ctx, job.Time.Add(-logLife), sweepBatch); err != nil || deleted < sweepBatch {
			return err
		}
	}
}
