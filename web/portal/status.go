package portal

import (
	"net/http"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/internal/dashboard"
	"github.com/waystone-mmo/waystone/internal/moderation"
	pages "github.com/waystone-mmo/waystone/views/portal"
)

// statusDays is how much history the status page shows.
const statusDays = 60

func (p *Portal) status(r *http.Request) (pages.Report, error) {
	ctx := r.Context()
	report := pages.Report{Worlds: []pages.WorldReport{}}
	worlds, err := p.allWorlds(ctx)
	if err != nil {
		return report, err
	}
	histories, err := dashboard.UptimeHistory(ctx, p.site.Pool, statusDays)
	if err != nil {
		return report, err
	}
	for _, history := range histories {
		at := slices.IndexFunc(worlds, func(w pages.World) bool { return w.Name == history.Name })
		// A world that has never run has no status to speak of.
		if at < 0 || (history.Watched == 0 && worlds[at].Capacity == 0) {
			continue
		}
		world := pages.WorldReport{World: worlds[at], Uptime: share(history.UptimeSpan)}
		for _, day := range history.Days {
			world.Days = append(world.Days, pages.DayReport{Date: day.Date.Format(time.DateOnly), Uptime: share(day.UptimeSpan)})
		}
		report.Worlds = append(report.Worlds, world)
	}
	settings, err := moderation.ReadSettings(ctx, p.site.Pool)
	if report.Maintenance = settings.Maintenance; report.Maintenance {
		report.Message = settings.MaintenanceMessage
	}
	return report, err
}

func share(span dashboard.UptimeSpan) *float64 {
	if span.Watched == 0 {
		return nil
	}
	return new(span.Share())
}
