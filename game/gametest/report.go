package gametest

import (
	"context"
	"log/slog"
	"slices"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/engine/zone"
	"github.com/waystone-mmo/waystone/game/internal/node/clips"
)

// A Report is a [game.Report] that was filed. Reporter is a name, or empty for a plugin's own.
type Report struct{ Name, Text, Reporter string }

// Reports returns every report that has been filed. With [Config.Database] they are also
// rate-limited and stored with their clips, as on a server.
func (w *World) Reports() []Report { return slices.Clone(w.reports) }

func (h host) Report(report zone.Report, done func(error)) {
	var err error
	if h.pool != nil {
		err = h.filer().File(context.Background(), h.now, report)
	} else if h.named(report.Name) == nil {
		err = game.ErrNoCharacter
	}
	if err == nil {
		filed := Report{Name: report.Name, Text: report.Text}
		if c := h.withID(report.ReporterID); c != nil {
			filed.Reporter = c.stored.Name
		}
		h.reports = append(h.reports, filed)
	}
	done(err)
}

func (h host) filer() *clips.Filer {
	if h.cutter == nil || h.cutter.Runtime != h.runtime { // a Restart forgets the recordings
		h.cutter = &clips.Cutter{Pool: h.pool, Runtime: h.runtime}
	}
	return &clips.Filer{Cutter: h.cutter, Log: slog.New(slog.NewTextHandler(h.t.Output(), nil)), World: worldName, Spend: h.Spend}
}
