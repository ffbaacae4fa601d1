package portal

import (
	"net/http"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/internal/cluster"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/uptime"
	pages "github.com/waystone-mmo/waystone/views/portal"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// statusDays is how much history the status page shows.
const statusDays = 60

func (p *Portal) status(r *http.Request) (pages.Report, error) {
	ctx := r.Context()
	report := pages.Report{Worlds: []pages.WorldReport{}}
	worlds, err := cluster.Worlds(ctx, p.site.Pool)
	if err != nil {
		return report, err
	}
	histories, err := uptime.History(ctx, p.site.Pool, statusDays)
	if err != nil {
		return report, err
	}
	for _, history := range histories {
		at := slices.IndexFunc(worlds, func(w cluster.World) bool { return w.Name == history.Name })
		// A world that has never run has no status to speak of.
		if at < 0 || (history.Watched == 0 && !worlds[at].Online) {
			continue
		}
		world := pages.WorldReport{World: worlds[at], Uptime: share(history.Span)}
		for _, day := range history.Days {
			world.Days = append(world.Days, pages.DayReport{Date: day.Date.Format(time.DateOnly), Uptime: share(day.Span)})
		}
		report.Worlds = append(report.Worlds, world)
	}
	on, message, err := moderation.Maintenance(ctx, p.site.Pool)
	if report.Maintenance = on; on {
		report.Message = message
	}
	return report, err
}

func share(span uptime.Span) *float64 {
	if span.Watched == 0 {
		return nil
	}
	return new(span.Share())
}

func (p *Portal) statusPage(w http.ResponseWriter, r *http.Request) error {
	report, err := p.status(r)
	if err != nil {
		return err
	}
	return frame.Render(w, r, pages.Status(report))
}

func (p *Portal) apiStatus(w http.ResponseWriter, r *http.Request) error {
	report, err := p.status(r)
	if err != nil {
		return err
	}
	return frame.JSON(w, http.StatusOK, report)
}
