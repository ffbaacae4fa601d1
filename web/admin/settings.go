package admin

import (
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

func (p *Panel) settings(r *http.Request) (moderation.Settings, error) {
	return moderation.ReadSettings(r.Context(), p.site.Pool)
}

func (p *Panel) settingsPage(r *http.Request, _ *views.Form) (templ.Component, error) {
	settings, err := p.settings(r)
	form := views.NewForm("settings").Default("chat_retention_days", strconv.Itoa(int(settings.ChatRetentionDays)))
	if settings.StaffNeedTOTP {
		form.Default("staff_need_totp", "on")
	}
	return view.Settings(form), err
}

func (p *Panel) saveSettings(w http.ResponseWriter, r *http.Request) error {
	form := frame.ReadForm(r, "settings")
	f := fields{values: form.Values}
	policy := moderation.Policy{ChatRetentionDays: f.int32("chat_retention_days"), StaffNeedTOTP: new(form.Get("staff_need_totp") != "")}
	if f.err == nil {
		f.err = p.staff(r).SetPolicy(r.Context(), policy)
	}
	if f.err != nil {
		return frame.Refuse(w, r, form, f.err, view.Settings(form))
	}
	return frame.Done(w, r, r.URL.Path, "The settings are saved.")
}

func settingsCall(r *http.Request, staff moderation.Staff, policy moderation.Policy) (moderation.Receipt, error) {
	return none(staff.SetPolicy(r.Context(), policy))
}
