// Package clips files the reports that are made in a node's zones, and cuts clips for them
// from the zones' recordings. None of its work is done on a zone's goroutine.
package clips

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/internal/character"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/moderation"
)

const (
	// Timeout bounds the filing of a report, and the cutting of its clips.
	Timeout = 30 * time.Second
	// othersWait is how long a reporter's thanks wait for the other nodes. Their clips count later too.
	othersWait, othersPoll = 5 * time.Second, 50 * time.Millisecond
)

// These are stated in docs/limits.md.
var (
	playerLimit = game.RateLimit{Name: "report", Burst: 3, Interval: 2 * time.Minute}
	// A plugin, or the engine, has one limit for each character and one for all.
	characterLimit = game.RateLimit{Burst: 1, Interval: 5 * time.Minute}
	pluginLimit    = game.RateLimit{Burst: 30, Interval: 10 * time.Second}
)

const errNoClip game.Denial = "Your report is stored, but its replay could not be."

// A Filer stores the reports of one node.
type Filer struct {
	*Cutter
	Log   *slog.Logger
	World string
	// NodeID is 0 where there are no other nodes to ask.
	NodeID int64
	Spend  func(accountID int64, limit game.RateLimit) bool
}

// File stores a report that was made at a time, with its clips from every node. Its errors are
// for players to read.
func (f *Filer) File(ctx context.Context, at time.Time, report zone.Report) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	request, err := f.store(ctx, at, report)
	if _, denied := errors.AsType[game.Denial](err); denied {
		return err
	} else if errors.Is(err, character.ErrNoSuchName) {
		return game.ErrNoCharacter
	} else if err != nil {
		f.Log.Warn("store a report", "error", err)
		return game.ErrUnavailable
	}

	if _, err = f.Cut(ctx, request); f.NodeID != 0 {
		err = errors.Join(err, askOthers(ctx, f.Pool, request))
	}
	if err != nil {
		f.Log.Warn("cut the clips of a report", "report", request.ReportID, "error", err)
		return errNoClip
	}
	return nil
}

func (f *Filer) store(ctx context.Context, at time.Time, report zone.Report) (none command.Clip, err error) {
	filing := moderation.Filing{At: at, Source: moderation.ByPlayer, ReporterID: report.ReporterID, Text: report.Text}
	if filing.CharacterID, err = f.find(ctx, report.Name); err != nil {
		return none, err
	}
	switch {
	case report.ReporterID == filing.CharacterID:
		return none, game.Deny("You cannot report yourself.")
	case report.ReporterID != 0:
		if !f.Spend(report.ReporterAccountID, playerLimit) {
			return none, game.Deny("You have made several reports. Wait a few minutes before the next.")
		}
	case !f.spendOwn(report.Plugin, filing.CharacterID):
		return none, game.Deny("That character has just been reported, or too many have.")
	case report.Plugin == "":
		filing.Source = moderation.ByServer
	default:
		filing.Source, filing.FiledBy = moderation.ByPlugin, report.Plugin
	}
	id, err := moderation.File(ctx, f.Pool, filing)
	return command.Clip{ReportID: id, At: at, CharacterID: filing.CharacterID, ReporterID: filing.ReporterID, DoneBy: f.NodeID}, err
}

// find also knows a character that has just been deleted or renamed, since neither may shed a report.
func (f *Filer) find(ctx context.Context, name string) (characterID int64, err error) {
	c, err := character.ByName(ctx, f.Pool, name)
	if err == nil && c.World == f.World {
		return c.ID, nil
	} else if err != nil && !errors.Is(err, character.ErrNoSuchName) {
		return 0, err
	}
	for _, reel := range f.Runtime.Recordings().Reels() {
		if id, found := reel.Named(name); found {
			return id, nil
		}
	}
	return 0, character.ErrNoSuchName
}

func (f *Filer) spendOwn(plugin string, characterID int64) bool {
	one, all := characterLimit, pluginLimit
	one.Name, all.Name = fmt.Sprintf("report %s %d", plugin, characterID), "report "+plugin
	return f.Spend(0, one) && f.Spend(0, all)
}

// askOthers goes to every node, since either player may have been on any in the last minutes.
func askOthers(ctx context.Context, pool *pgxpool.Pool, request command.Clip) error {
	var id int64
	err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) (err error) {
		id, err = command.Queue(ctx, tx, request)
		return err
	})
	for deadline := time.Now().Add(othersWait); err == nil && time.Now().Before(deadline); {
		time.Sleep(othersPoll)
		var outcome command.Outcome
		if outcome, err = command.Get(ctx, pool, id); outcome.Status != command.Queued {
			break
		}
	}
	return err
}
