package admin

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/dashboard"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
	"github.com/waystone-mmo/waystone/web/internal/sse"
)

// dashboardFacts are what the dashboard shows, to whichever reader.
type dashboardFacts struct {
	overview *dashboard.Overview
	reports  moderation.OpenReports
}

// routeDashboard has all streams share one reading of the facts, though each moderator gets
// a rendering of their own.
func (p clusterPages) routeDashboard(rt router) {
	shared := sse.Shared[dashboardFacts]{Interval: refresh}
	live := p.dashboardPage(func(r *http.Request) (dashboardFacts, error) {
		return shared.Get("", func() (dashboardFacts, error) { return p.dashboardFacts(r) })
	})
	rt.page(rules.Viewer, "/", p.dashboardPage(p.dashboardFacts))
	rt.get(rules.Viewer, view.LivePrefix+"/", rt.streams.serve(live, byRecusal))
}

func (p clusterPages) dashboardFacts(r *http.Request) (facts dashboardFacts, err error) {
	if facts.overview, err = p.overview(r); err == nil {
		facts.reports, err = moderation.CountOpenReports(r.Context(), p.db)
	}
	return facts, err
}

func (p clusterPages) dashboardPage(read func(*http.Request) (dashboardFacts, error)) frame.Page {
	return func(r *http.Request, _ *views.Form) (templ.Component, error) {
		facts, err := read(r)
		var openReports int64
		if roleOf(r).AtLeast(rules.Moderator) {
			openReports = facts.reports.NotAbout(recused(r))
		}
		return view.Dashboard(facts.overview, openReports, p.content), err
	}
}
