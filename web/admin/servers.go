package admin

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func (p *Panel) serversPage(r *http.Request, sent *views.Form) (templ.Component, error) {
	shared, err := p.overview(r)
	if err != nil {
		return nil, err
	}
	// The overview may be older than the switch that was just thrown.
	overview := *shared
	overview.Settings, err = p.settings(r)
	return view.Servers(&overview, p.content, sent), err
}

func broadcastForm(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error) {
	return staff.Broadcast(r.Context(), form.Get("text"))
}

func broadcastCall(r *http.Request, staff moderation.Staff, body struct{ Text string }) (moderation.Receipt, error) {
	return staff.Broadcast(r.Context(), body.Text)
}

func maintenanceForm(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error) {
	return staff.SetMaintenance(r.Context(), form.Get("on") != "", form.Get("message"))
}

type maintenanceBody struct {
	On      *bool  `json:"on"`
	Message string `json:"message"`
}

func maintenanceCall(r *http.Request, staff moderation.Staff, body maintenanceBody) (moderation.Receipt, error) {
	if body.On == nil {
		return none(refusal.Invalid("on", `Give "on" as true or false.`))
	}
	return staff.SetMaintenance(r.Context(), *body.On, body.Message)
}

func restartForm(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error) {
	f := fields{values: form.Values}
	seconds := orZero(f.int64("seconds"))
	if f.err != nil {
		return none(f.err)
	}
	return staff.Restart(r.Context(), seconds, form.Get("reason"))
}

type restartBody struct {
	Seconds int64  `json:"seconds"`
	Reason  string `json:"reason"`
}

func restartCall(r *http.Request, staff moderation.Staff, body restartBody) (moderation.Receipt, error) {
	return staff.Restart(r.Context(), body.Seconds, body.Reason)
}

func cancelRestart(r *http.Request, staff moderation.Staff) (moderation.Receipt, error) {
	return staff.CancelRestart(r.Context())
}

func save(r *http.Request, staff moderation.Staff) (moderation.Receipt, error) {
	return staff.Save(r.Context())
}

func drain(r *http.Request, staff moderation.Staff) (moderation.Receipt, error) {
	return staff.Drain(r.Context(), frame.ID(r, "id"))
}
