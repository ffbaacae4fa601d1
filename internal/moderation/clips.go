package moderation

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/moderation/clip"
	"github.com/waystone-mmo/waystone/internal/postgres"
	"github.com/waystone-mmo/waystone/internal/store"
)

// A NewClip is a clip to store, with all that goes beside it.
type NewClip struct {
	// Key is random. A clip replaces the one that has the same, and keeps that one's reports.
	Key   string
	Clip  *clip.Clip
	Lines []clip.Line
	// Pictures has PNG files of the zone, by storey.
	Pictures map[int][]byte
	// For names the reports to add it to. Each gets the private lines between its two players.
	For []command.Clip
}

// SaveClip stores a clip, without the players whose accounts have been deleted, and makes room for it.
func SaveClip(ctx context.Context, db postgres.DB, c NewClip) error {
	data, texts, err := clip.Encode(c.Clip)
	if err != nil {
		return err
	}
	err = postgres.Transact(ctx, db, func(tx pgx.Tx) error {
		q := store.New(tx)
		// In the order in which a deletion takes its locks: accounts, and then clips.
		accounts, err := q.HoldAccounts(ctx, c.accountIDs())
		if err == nil {
			err = q.LockClips(ctx)
		}
		if err != nil {
			return err
		}
		id, err := q.PutClip(ctx, store.PutClipParams{Key: c.Key, Data: data, Texts: texts})
		if err == nil {
			err = c.savePeople(ctx, tx, id, accounts)
		}
		if err == nil {
			err = c.link(ctx, q, id)
		}
		if err == nil {
			err = q.MeasureClip(ctx, id)
		}
		if err != nil {
			return err
		}
		return q.BoundClips(ctx)
	})
	if err != nil {
		return fmt.Errorf("store a clip: %w", err)
	}
	return nil
}

func (c NewClip) accountIDs() (ids []int64) {
	for _, a := range c.Clip.Actors {
		ids = append(ids, a.AccountID)
	}
	for _, line := range c.Lines {
		ids = append(ids, line.AccountID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// savePeople stores the players and the lines of the accounts that exist, which are in order.
func (c NewClip) savePeople(ctx context.Context, tx pgx.Tx, id int64, accounts []int64) error {
	var deleted []string
	exists := func(accountID int64, name string) bool {
		_, found := slices.BinarySearch(accounts, accountID)
		if !found && accountID != 0 {
			deleted = append(deleted, name)
		}
		return found
	}
	players, lines := store.InsertClipPlayersParams{ClipID: id}, store.InsertClipLinesParams{ClipID: id}
	for i, a := range c.Clip.Actors {
		if exists(a.AccountID, a.Name) {
			players.Actors, players.Names = append(players.Actors, int32(i)), append(players.Names, a.Name)
			players.AccountIds, players.CharacterIds = append(players.AccountIds, a.AccountID), append(players.CharacterIds, a.CharacterID)
		}
	}
	for _, l := range c.Lines {
		if l.AccountID != 0 && !exists(l.AccountID, l.Speaker) {
			continue
		}
		for _, reportID := range c.reportsOf(l) {
			lines.ReportIds, lines.Times = append(lines.ReportIds, reportID), append(lines.Times, l.At)
			lines.AccountIds, lines.CharacterIds = append(lines.AccountIds, l.AccountID), append(lines.CharacterIds, l.CharacterID)
			lines.Channels, lines.Speakers, lines.Texts = append(lines.Channels, l.Channel), append(lines.Speakers, l.Speaker), append(lines.Texts, l.Text)
		}
	}

	q := store.New(tx)
	err := q.ClearClip(ctx, id)
	if err == nil {
		err = q.InsertClipPlayers(ctx, players)
	}
	if err == nil {
		err = q.InsertClipLines(ctx, lines)
	}
	if err != nil {
		return err
	}
	return account.EraseNames(ctx, tx, []int64{id}, deleted)
}

// reportsOf returns the reports that may show a line, where 0 stands for all.
func (c NewClip) reportsOf(line clip.Line) (ids []int64) {
	if line.ListenerID == 0 {
		return []int64{0}
	}
	for _, report := range c.For {
		if line.Between(report.CharacterID, report.ReporterID) {
			ids = append(ids, report.ReportID)
		}
	}
	return ids
}

func (c NewClip) link(ctx context.Context, q *store.Queries, id int64) error {
	for storey, png := range c.Pictures {
		if err := q.PutClipPicture(ctx, store.PutClipPictureParams{ClipID: id, Storey: int32(storey), Png: png}); err != nil {
			return err
		}
	}
	reportIDs := make([]int64, len(c.For))
	for i, report := range c.For {
		reportIDs[i] = report.ReportID
	}
	return q.LinkClip(ctx, reportIDs, id)
}

// SweepClips deletes the clips that are too old or too many, and the pictures that none shows.
func SweepClips(ctx context.Context, db postgres.DB) error {
	ctx = postgres.WithoutTimeout(ctx) // an admin may have lowered a limit by gigabytes
	err := postgres.Transact(ctx, db, func(tx pgx.Tx) error {
		q := store.New(tx)
		for _, step := range []func(context.Context) error{q.LockClips, q.ExpireClips, q.SweepMapPictures, q.BoundClips} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("sweep clips: %w", err)
	}
	return nil
}
