package admin

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/dashboard"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/lookup"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/internal/store"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/admin/action"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// clusterPages show the running cluster: its figures, nodes, zones and settings.
type clusterPages struct {
	db      store.DBTX
	content *gameinfo.Catalog
	monitor *dashboard.Monitor
}

func (p clusterPages) route(rt router) {
	p.routeDashboard(rt)
	rt.livePage(rules.Viewer, "/servers", p.serversPage)
	rt.livePage(rules.Viewer, "/zones/*", frame.AsPage(p.zoneMap, withContent(p.content, view.Zone)))
	rt.page(rules.Viewer, "/history", p.historyPage)
	rt.page(rules.Viewer, "/crashes", frame.AsPage(p.crashes, view.Crashes))
	rt.page(rules.Admin, "/settings", p.settingsPage)
	rt.get(rules.Viewer, "/figures", frame.AsJSON(p.figures))
	rt.get(rules.Viewer, "/terrain/{zone}", frame.ZoneMaps(p.content))
	rt.get(rules.Viewer, "/commands/{id}", frame.AsPage(p.outcome, view.Outcome).Show)
	rt.api(rules.Viewer, "/overview", frame.AsJSON(p.overviewReply))
	rt.api(rules.Viewer, "/figures", frame.AsJSON(p.figures))
	rt.api(rules.Viewer, "/zones/{id}/players", frame.AsJSON(p.zonePlayers))
	rt.api(rules.Viewer, "/crashes", frame.AsJSON(p.crashes))
	rt.api(rules.Viewer, "/commands/{id}", frame.AsJSON(p.outcome))
	rt.api(rules.Admin, "/settings", frame.AsJSON(p.settings))
}

func (p clusterPages) overview(r *http.Request) (*dashboard.Overview, error) {
	shared, err := p.monitor.Overview(r.Context())
	if err != nil {
		return nil, err
	}
	overview := *shared
	overview.Settings, err = p.settings(r)
	return &overview, err
}

func (p clusterPages) serversPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	overview, err := p.overview(r)
	return view.Servers(overview, p.content, sent), err
}

// overviewReply has, of the settings, only maintenance mode unless its reader is an admin.
func (p clusterPages) overviewReply(r *http.Request) (any, error) {
	overview, err := p.overview(r)
	if err != nil || roleOf(r).AtLeast(rules.Admin) {
		return overview, err
	}
	return struct {
		*dashboard.Overview
		Settings map[string]any `json:"settings"`
	}{overview, map[string]any{
		"maintenance": overview.Settings.Maintenance, "maintenance_message": overview.Settings.MaintenanceMessage,
	}}, nil
}

// A series is what the charts draw. Span and Step are in seconds.
type series struct {
	Span  float64             `json:"span"`
	Step  float64             `json:"step"`
	Items []dashboard.Figures `json:"items"`
}

func (p clusterPages) figures(r *http.Request) (series, error) {
	span, step := dashboard.RecentSpan, time.Second
	switch r.URL.Query().Get("span") {
	case "":
	case "hour":
		span, step = time.Hour, time.Minute
	case "day":
		span, step = dashboard.LongestSpan, time.Minute
	default:
		return series{}, refusal.Invalid("span", `Give span as "hour" or "day", or leave it out for the last ten minutes.`)
	}
	figures, err := p.monitor.History(r.Context(), span)
	return series{Span: span.Seconds(), Step: step.Seconds(), Items: append([]dashboard.Figures{}, figures...)}, err
}

func (p clusterPages) historyPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	figures, err := p.monitor.History(r.Context(), dashboard.LongestSpan)
	return view.History(dashboard.Coarsen(figures, 15*time.Minute)), err
}

func (p clusterPages) crashes(r *http.Request) (views.List[dashboard.Crash], error) {
	return list(r, func(c dashboard.Crash) int64 { return c.ID }, func(q lookup.Query) ([]dashboard.Crash, error) {
		return dashboard.Crashes(r.Context(), p.db, q)
	})
}

func (p clusterPages) settings(r *http.Request) (moderation.Settings, error) {
	return moderation.ReadSettings(r.Context(), p.db)
}

func (p clusterPages) settingsPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	if sent != nil {
		return view.Settings(sent), nil
	}
	settings, err := p.settings(r)
	form := views.NewForm("settings").Default("chat_retention_days", strconv.Itoa(int(settings.ChatRetentionDays)))
	form.Default("clip_retention_days", strconv.Itoa(int(settings.ClipRetentionDays))).Default("clip_megabytes", strconv.Itoa(int(settings.ClipMegabytes)))
	form.Default("registration", string(settings.Registration)).Default("guests", string(settings.Guests))
	if settings.StaffNeedTOTP {
		form.Default("staff_need_totp", "on")
	}
	return view.Settings(form), err
}

func (p clusterPages) outcome(r *http.Request) (command.Outcome, error) {
	return readOutcome(r, p.db, frame.ID(r, "id"))
}

// readOutcome keeps the console's output from those who may not use the console.
func readOutcome(r *http.Request, db store.DBTX, id int64) (command.Outcome, error) {
	outcome, err := command.Get(r.Context(), db, id)
	if errors.Is(err, command.ErrUnknown) {
		return outcome, refusal.NotFound("There is no such command.")
	} else if outcome.Kind == (command.Console{}).Kind() && !roleOf(r).AtLeast(action.Console.Role) {
		return command.Outcome{}, refusal.Forbidden("This needs the " + string(action.Console.Role) + " role.")
	}
	return outcome, err
}
