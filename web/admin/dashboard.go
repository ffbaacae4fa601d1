package admin

import (
	"net/http"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/directory"
	"github.com/waystone-mmo/waystone/internal/monitor"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
)

func (p *Panel) overview(r *http.Request) (*monitor.Overview, error) {
	return p.monitor.Overview(r.Context())
}

func (p *Panel) dashboardPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	overview, err := p.overview(r)
	return view.Dashboard(overview, p.content), err
}

// A series is what the charts draw. Span and Step are in seconds.
type series struct {
	Span  float64           `json:"span"`
	Step  float64           `json:"step"`
	Items []monitor.Figures `json:"items"`
}

func (p *Panel) figures(r *http.Request) (series, error) {
	span, step := monitor.RecentSpan, time.Second
	switch r.URL.Query().Get("span") {
	case "":
	case "hour":
		span, step = time.Hour, time.Minute
	case "day":
		span, step = monitor.LongestSpan, time.Minute
	default:
		return series{}, refusal.Invalid("span", `Give span as "hour" or "day", or leave it out for the last ten minutes.`)
	}
	figures, err := p.monitor.History(r.Context(), span)
	return series{Span: span.Seconds(), Step: step.Seconds(), Items: append([]monitor.Figures{}, figures...)}, err
}

func (p *Panel) historyPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	figures, err := p.monitor.History(r.Context(), monitor.LongestSpan)
	return view.History(monitor.Coarsen(figures, 15*time.Minute)), err
}

func (p *Panel) crashes(r *http.Request) (views.List[monitor.Crash], error) {
	return list(r, func(c monitor.Crash) int64 { return c.ID }, func(q directory.Query) ([]monitor.Crash, error) {
		return monitor.Crashes(r.Context(), p.site.Pool, q)
	})
}

func (p *Panel) crashesPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	crashes, err := p.crashes(r)
	return view.Crashes(crashes), err
}
